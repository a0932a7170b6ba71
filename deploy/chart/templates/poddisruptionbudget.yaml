apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "scaling.metadata" (dict "root" .) | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "scaling.selector" . | nindent 6 }}
