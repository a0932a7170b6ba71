# See docs/configuration.md.
adapter:
  # Keep this equal to the adapter's --scaling-schedule-default-scaling-window.
  defaultWindow: 10m
defaulting: true
mode: enforce
