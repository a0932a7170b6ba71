name: Advisories

# Apart from CI, and weekly too, because an advisory can come out without any change of ours.
on:
  push:
    branches: [main]
  pull_request:
    paths: [Cargo.lock, deny.toml]
  schedule:
    - cron: "17 6 * * 1"

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

jobs:
  advisories:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: deny
          create-args: --override-channels --channel conda-forge cargo-deny=0.19.0
      - run: micromamba run --name deny cargo deny --locked check advisories
