{{- if .Values.monitoring.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "scaling.metadata" (dict "root" . "labels" .Values.monitoring.labels) | nindent 2 }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "scaling.selector" . | nindent 6 }}
  endpoints:
    - port: admin
      path: /metrics
{{- include "scaling.copy" (dict "root" . "manifests" (.Files.Get "files/alerts.yaml") "labels" .Values.monitoring.labels) }}
{{- end }}
