{{/*
The fields of a pod's spec that both Deployments take from the values. Takes a dict of `root` and
`placement`, the values that say where this pod runs.
*/}}
{{- define "scaling.pod" -}}
securityContext: {{- toYaml (.root.Values.podSecurityContext | default dict) | nindent 2 }}
{{- with .root.Values.imagePullSecrets }}
imagePullSecrets: {{- toYaml . | nindent 2 }}
{{- end }}
{{- range $field := list "affinity" "nodeSelector" "priorityClassName" "tolerations" }}
{{- with get $.placement $field }}
{{ dict $field . | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{/* What both containers take from the values. */}}
{{- define "scaling.container" -}}
image: {{ include "scaling.image" . | quote }}
{{- with .Values.image.pullPolicy }}
imagePullPolicy: {{ . }}
{{- end }}
securityContext: {{- toYaml (.Values.securityContext | default dict) | nindent 2 }}
{{- end -}}
