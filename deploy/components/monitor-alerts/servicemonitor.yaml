apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: scaling-monitor
  namespace: scaling-system
  labels:
    app.kubernetes.io/name: scaling-monitor
    # kube-prometheus-stack selects only what carries the name of its own Helm release.
    release: kube-prometheus-stack
spec:
  # Makes the job scaling-monitor, whatever an overlay calls the Service.
  jobLabel: app.kubernetes.io/component
  selector:
    matchLabels:
      app.kubernetes.io/component: scaling-monitor
  endpoints:
    - port: metrics
      path: /metrics
      # Keeps the namespace of each HPA and schedule, which that of the pod would replace.
      honorLabels: true
