{{- if .Values.adapterNudge.enabled }}
{{- $metadata := include "scaling.metadata" (dict "root" . "name" "scaling-adapter-nudge" "clusterWide" true) }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- nindent 2 $metadata }}
rules:
  - apiGroups: ["*"]
    resources: ["*/scale"]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- nindent 2 $metadata }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: scaling-adapter-nudge
subjects:
  {{- range .Values.adapterNudge.serviceAccounts }}
  - kind: ServiceAccount
    name: {{ quote .name }}
    namespace: {{ quote .namespace }}
  {{- end }}
{{- end }}
