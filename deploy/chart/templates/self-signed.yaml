{{- /* deploy/self-signed gives the reason for each of these. */ -}}
{{- if eq .Values.certificates.mode "self-signed" }}
{{- $name := include "scaling.name" . }}
apiVersion: v1
kind: Secret
metadata: {{- include "scaling.metadata" (dict "root" . "name" (print $name "-ca")) | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "scaling.metadata" (dict "root" .) | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ $name }}-ca]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "scaling.metadata" (dict "root" . "clusterWide" true) | nindent 2 }}
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [{{ quote $name }}]
    verbs: [get, patch]
{{- range list "Role" "ClusterRole" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ . }}Binding
metadata: {{- include "scaling.metadata" (dict "root" $ "clusterWide" (eq . "ClusterRole")) | nindent 2 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ . }}
  name: {{ quote $name }}
subjects:
  - kind: ServiceAccount
    name: {{ quote $name }}
    namespace: {{ quote $.Release.Namespace }}
{{- end }}
{{- $policy := .Files.Get "files/ca-bundle-only.yaml" | replace "'NAMESPACE'" (squote .Release.Namespace) | replace "'ACCOUNT'" (squote $name) | replace "scaling-webhook-ca-bundle-only" (print $name "-ca-bundle-only") }}
{{- include "scaling.copy" (dict "root" . "manifests" $policy) }}
{{- end }}
