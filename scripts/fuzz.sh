#!/usr/bin/env bash
# Runs each fuzz target for a while. Needs cargo-fuzz and a nightly toolchain.
# Usage: scripts/fuzz.sh [SECONDS_EACH]
set -euo pipefail
cd "$(dirname "$0")/.."

seed() {
  mkdir -p "fuzz/corpus/$1"
  local target=$1 count=0
  shift
  for text; do
    printf '%b' "$text" > "fuzz/corpus/$target/seed-$count"
    count=$((count + 1))
  done
}

seed hpa 'pods.m.json-path/port\nhttp://user@[::1]:80/a%20b?c#d' 'a.b.c/interval\nsum(a{b="c"}[1m]) # d'
# shellcheck disable=SC2016 # The $ is the root of a path.
seed json_query '$..a[?(@.b =~ "x" && @.a[0] < 1)].a[0:2]' 'round(avg($.a[0,1]) ** pi % 2)'
seed scalars '+1d1.5h' '1.5Gi' 'a in (b,c),!d' '2027-11-26 08:00' '--scaling-schedule-ramp-steps 5'
seed schedule '23:59|2027-03-28T02:30:00.5+01:00|America/Santiago|10|90|61'
seed manifest
cp examples/*.yaml examples/rejected/*.yaml fuzz/corpus/manifest/

# Our code has no unsafe, so overflow checks find more than a sanitizer would, and sooner.
for target in $(cargo +nightly fuzz list); do
  cargo +nightly fuzz run --sanitizer none --debug-assertions --codegen-units 16 "$target" -- \
    -max_total_time="${1:-60}" -timeout=10 -max_len=4096 -verbosity=0 -print_final_stats=1
done
