apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: scaling-webhook
spec:
  maxUnavailable: 1
  # A broken replica must not hold up the draining of its node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: scaling-webhook
