{{- if .Values.monitor.enabled }}
{{- $name := include "scaling.monitorName" . }}
{{- $clusterWide := include "scaling.metadata" (dict "root" . "monitor" true "clusterWide" true) -}}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "scaling.metadata" (dict "root" . "monitor" true) | nindent 2 }}
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- nindent 2 $clusterWide }}
rules: {{- (.Files.Get "files/monitor-role.yaml" | fromYaml).rules | toYaml | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- nindent 2 $clusterWide }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ quote $name }}
subjects:
  - kind: ServiceAccount
    name: {{ quote $name }}
    namespace: {{ quote .Release.Namespace }}
{{- end }}
