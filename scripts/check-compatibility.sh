#!/usr/bin/env bash
# Checks that programs written against a release still compile against today's crates.
# The programs are that release's own plugin and webhook, and the tests of its crates.
set -euo pipefail
cd "$(dirname "$0")/.."

release=${1:-50726c2}
repository=$PWD
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$repository/target}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

git archive "$release" | tar -xm -C "$scratch"
cd "$scratch"
for crate in crates/*; do
  # What is left of each old crate is its tests, which now depend on today's crate of its name.
  name=scaling-${crate#crates/}
  : >"$crate/src/lib.rs"
  sed -i.old -e "s/^name = .*/name = \"tests-of-$name\"/" \
    -e "s/^\[dependencies\]/&\n$name.workspace = true/" "$crate/Cargo.toml"
done
sed -i.old -e "s|path = \"crates/|path = \"$repository/crates/|" -e 's/, "tests"\]/]/' Cargo.toml
cp "$repository/Cargo.lock" .
cargo check --quiet --workspace --all-targets
echo "The programs of $release compile against today's crates."
