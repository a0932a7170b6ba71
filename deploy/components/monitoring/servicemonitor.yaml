apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: scaling-webhook
  namespace: scaling-system
  labels:
    app.kubernetes.io/name: scaling-webhook
    # kube-prometheus-stack selects only what carries the name of its own Helm release.
    release: kube-prometheus-stack
spec:
  # Makes the job scaling-webhook, whatever an overlay calls the Service.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: scaling-webhook
  endpoints:
    - port: admin
      path: /metrics
