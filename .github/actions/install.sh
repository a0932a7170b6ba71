#!/usr/bin/env bash
# Puts the release of this action's own version on the job's PATH, unless the plugin is there.
set -euo pipefail
command -v kubectl-scaling >/dev/null && exit

version=v$(sed -n 's/^version = "\(.*\)".*/\1/p' "$GITHUB_ACTION_PATH/Cargo.toml")
case $RUNNER_OS in
  macOS) os=darwin ;;
  Windows) os=windows ;;
  *) os=linux ;;
esac
if [ "$RUNNER_ARCH" = ARM64 ]; then arch=arm64; else arch=amd64; fi
archive=kubectl-scaling_${version}_${os}_$arch.tar.gz
url=${RELEASE_URL:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$version}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

folder=$RUNNER_TEMP/kubectl-scaling
mkdir -p "$folder"
cd "$folder"
curl --fail --silent --show-error --location --retry 3 \
  --remote-name-all "$url/$archive" "$url/checksums.txt"
grep -F "$archive" checksums.txt | sha256 --check -
tar -xzf "$archive"
echo "$folder" >>"$GITHUB_PATH"
