{{- if and .Values.monitor.enabled .Values.monitoring.enabled }}
{{- $monitoring := .Values.monitoring }}
{{- $dashboard := print (include "scaling.monitorName" .) "-dashboard" -}}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "scaling.metadata" (dict "root" . "monitor" true "labels" $monitoring.labels) | nindent 2 }}
spec:
  jobLabel: app.kubernetes.io/component
  selector:
    matchLabels:
      app.kubernetes.io/component: scaling-monitor
      app.kubernetes.io/instance: {{ quote .Release.Name }}
  endpoints:
    - port: metrics
      path: /metrics
      honorLabels: true
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "scaling.metadata" (dict "root" . "monitor" true "name" $dashboard "labels" $monitoring.dashboardLabels "annotations" $monitoring.dashboardAnnotations) | nindent 2 }}
data:
  kubectl-scaling.json: |
    {{- .Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- include "scaling.copy" (dict "root" . "monitor" true "manifests" (.Files.Get "files/monitor-alerts.yaml") "labels" $monitoring.labels) }}
{{- end }}
