#!/usr/bin/env bash
# Runs the alerts on made-up series. Needs promtool, which comes with Prometheus.
set -euo pipefail
cd "$(dirname "$0")/../deploy/components"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for alerts in */alerts.yaml; do
  # The spec of a PrometheusRule is a rule file.
  sed '1,/^spec:/d' "$alerts" >"$scratch/rules.yaml"
  cp "${alerts%.yaml}.test.yaml" "$scratch"
  promtool check rules "$scratch/rules.yaml"
  promtool test rules "$scratch/alerts.test.yaml"
done
