- id: kubectl-scaling-lint
  name: kubectl scaling lint
  description: Checks ScalingSchedules and HPA metric annotations. Needs kubectl-scaling on PATH.
  entry: kubectl-scaling lint
  language: system
  # A file that holds nothing of ours raises nothing, so this needs no `exclude`.
  files: \.(ya?ml|json)$
  # In one run, an HPA is compared with the schedules in the other files.
  require_serial: true
