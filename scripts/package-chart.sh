#!/usr/bin/env bash
# Packages the chart, with an image repository as its default. Needs helm.
# Usage: scripts/package-chart.sh REPOSITORY FOLDER
set -euo pipefail

repository=${1:?name the repository of the image}
folder=${2:?name the folder to write to}
source=$(dirname "$0")/../deploy/chart
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cp -R "$source" "$scratch/chart"
sed "s|^  repository: scaling-webhook$|  repository: $repository|" "$source/values.yaml" >"$scratch/chart/values.yaml"
helm package "$scratch/chart" --destination "$folder"
