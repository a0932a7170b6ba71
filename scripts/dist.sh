#!/usr/bin/env bash
# Builds the plugin's release files in dist/.
#
#   dist.sh                   an archive for this machine, then the index
#   dist.sh archive [TARGET]  an archive for a Rust target
#   dist.sh index             checksums and a krew manifest for the archives in dist/
#
# RELEASE_URL is where the archives will be served from, and HOMEPAGE the project's page.
set -euo pipefail
cd "$(dirname "$0")/.."

id=$(cargo pkgid --locked -p kubectl-scaling)
version=v${id##*[#@]}

fail() {
  echo "error: $*" >&2
  exit 2
}

# A Rust target as Go spells it, which is what krew selects by.
platform() {
  local os arch
  case $1 in
    *-linux-*) os=linux ;;
    *-darwin) os=darwin ;;
    *-windows-*) os=windows ;;
    *) fail "krew has no name for the system of $1" ;;
  esac
  case $1 in
    x86_64-*) arch=amd64 ;;
    aarch64-*) arch=arm64 ;;
    *) fail "krew has no name for the processor of $1" ;;
  esac
  echo "${os}_$arch"
}

binary() {
  if [[ $1 == windows* ]]; then echo kubectl-scaling.exe; else echo kubectl-scaling; fi
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

archive() {
  local platform file
  platform=$(platform "${1:-$(rustc --print host-tuple)}")
  file=dist/kubectl-scaling_${version}_$platform.tar.gz
  cargo build --locked --release -p kubectl-scaling ${1:+--target "$1"}
  mkdir -p dist
  tar -czf "$file" LICENSE -C "${CARGO_TARGET_DIR:-target}/${1:+$1/}release" "$(binary "$platform")"
  echo "$file"
}

krew_manifest() {
  cat <<EOF
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: scaling
spec:
  version: $version${HOMEPAGE:+
  homepage: $HOMEPAGE}
  shortDescription: Show, lint and forecast scaling schedules
  description: |
    Shows the values that kube-metrics-adapter serves for ScalingSchedules,
    forecasts the replicas that follow from them, and checks schedules and the
    metric annotations of HPAs, in a cluster or in files.
  platforms:
EOF
  local sum file platform
  while read -r sum file; do
    platform=${file#"kubectl-scaling_${version}_"}
    platform=${platform%.tar.gz}
    cat <<EOF
    - selector:
        matchLabels: {os: ${platform%_*}, arch: ${platform#*_}}
      uri: ${RELEASE_URL:-file://$PWD}/$file
      sha256: $sum
      bin: $(binary "$platform")
EOF
  done <checksums.txt
}

index() {
  compgen -G "dist/kubectl-scaling_${version}_*.tar.gz" >/dev/null ||
    fail "dist/ has no archive of $version"
  cd dist
  sha256 "kubectl-scaling_${version}"_*.tar.gz >checksums.txt
  krew_manifest >scaling.yaml
  printf 'dist/%s\n' checksums.txt scaling.yaml
}

case ${1:-all} in
  all)
    archive
    index
    ;;
  archive) archive "${2:-}" ;;
  index) index ;;
  *) fail "usage: dist.sh [archive [TARGET] | index]" ;;
esac
