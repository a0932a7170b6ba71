# Scraping, alerts and a dashboard for `monitor`, for the Prometheus Operator and Grafana.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - servicemonitor.yaml
  - alerts.yaml

configMapGenerator:
  - name: scaling-monitor-dashboard
    namespace: scaling-system
    files:
      # Grafana's sidecar puts the files of all ConfigMaps into one folder.
      - kubectl-scaling.json=dashboard.json
    options:
      # An old copy that nothing prunes would be a second dashboard with the same uid.
      disableNameSuffixHash: true
      labels:
        app.kubernetes.io/name: scaling-monitor
        grafana_dashboard: "1"
