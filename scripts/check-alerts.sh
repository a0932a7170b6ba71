#!/usr/bin/env bash
# Runs the alerts on made-up series. Needs promtool, which comes with Prometheus.
set -euo pipefail
cd "$(dirname "$0")/../deploy/components/monitoring"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The spec of a PrometheusRule is a rule file.
sed '1,/^spec:/d' alerts.yaml >"$scratch/rules.yaml"
cp alerts.test.yaml "$scratch"
promtool check rules "$scratch/rules.yaml"
promtool test rules "$scratch/alerts.test.yaml"
