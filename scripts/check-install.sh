#!/usr/bin/env bash
# Installs both binaries as a user would, from git and from the packaged crates, and has each do its
# main job outside the checkout. The git install sees only what is committed. Needs openssl and curl.
set -euo pipefail
cd "$(dirname "$0")/.."

repository=$PWD
binaries=(kubectl-scaling scaling-webhook)
# One folder for all four builds, so that the dependencies are compiled once. It is not the
# workspace's own, because cargo takes a crate of one checkout for that of another.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$repository/target}/install
rm -rf "$CARGO_TARGET_DIR"/debug/.fingerprint/{scaling,kubectl-scaling}-* "$CARGO_TARGET_DIR/package"
# As in the workspace's profile, which a package does not carry.
export CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0

scratch=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; rm -rf "$scratch"' EXIT

# Fails unless the output in $2 contains $1.
expect() {
  [[ $2 == *"$1"* ]] && return
  printf 'error: expected %s in:\n%s\n' "$1" "$2" >&2
  exit 1
}

schedule() {
  echo '{"apiVersion": "zalando.org/v1", "kind": "ScalingSchedule", "metadata": {"name": "sale"},
    "spec": {"schedules": [{"type": "Repeating", "durationMinutes": 60, "value": 4711'"$1"'}]}}'
}
good=$(schedule ', "period": {"days": ["Tue"], "startTime": "09:00", "timezone": "Asia/Tokyo"}')
bad=$(schedule '')

check_plugin() {
  expect 4711 "$("$1" status -f - --at 2030-01-01T00:30:00Z <<<"$good")"
  expect missing-period "$("$1" lint -f - <<<"$bad" || true)"
}

review() {
  curl --silent --show-error --max-time 60 --noproxy '*' --cacert tls.crt "https://$1" \
    --header 'Content-Type: application/json' --data '{
      "apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview",
      "request": {"uid": "1", "operation": "CREATE", "namespace": "default", "name": "sale",
        "kind": {"group": "zalando.org", "version": "v1", "kind": "ScalingSchedule"},
        "userInfo": {"username": "admin"}, "object": '"$2"'}}'
}

check_webhook() {
  : >log
  "$1" --listen 127.0.0.1:0 --admin-listen 127.0.0.1:0 --tls-cert tls.crt --tls-key tls.key 2>log &
  server=$!
  for _ in {1..300}; do
    grep -q listening log && break
    sleep 0.1
  done
  expect listening "$(cat log)"
  local address
  address=$(sed -n 's/.*"listen":"\([^"]*\)".*/\1/p' log)
  expect missing-period "$(review "$address/validate" "$bad")"
  expect JSONPatch "$(review "$address/mutate" "$good")"
  kill "$server"
  wait "$server"
  server=
}

check() {
  check_plugin "$scratch/$1/bin/kubectl-scaling"
  check_webhook "$scratch/$1/bin/scaling-webhook"
  echo "Both binaries work when installed from $1."
}

cargo package --workspace --exclude scaling-tests --locked --no-verify --allow-dirty --quiet
id=$(cargo pkgid --locked -p kubectl-scaling)
version=${id##*[#@]}

cd "$scratch"
openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=webhook \
  -addext subjectAltName=IP:127.0.0.1 -keyout tls.key -out tls.crt 2>/dev/null

cargo install --debug --locked --root git --git "file://$repository" "${binaries[@]}"
check git

# Our libraries are in no registry yet, so their packages stand in for it.
mkdir .cargo
echo '[patch.crates-io]' >.cargo/config.toml
for crate in "$CARGO_TARGET_DIR"/package/*-"$version".crate; do
  tar -xzmf "$crate"
  name=$(basename "$crate" "-$version.crate")
  [[ " ${binaries[*]} " == *" $name "* ]] ||
    echo "$name.path = '$name-$version'" >>.cargo/config.toml
done
for name in "${binaries[@]}"; do
  # Moves those libraries in the lock file, and keeps every other version.
  cargo update --quiet --workspace --manifest-path "$name-$version/Cargo.toml"
  cargo install --debug --locked --root packages --path "$name-$version"
done
check packages
