{{/* The fields of a pod's spec that any Deployment of this chart takes from the values. */}}
{{- define "scaling.pod" -}}
securityContext: {{- toYaml (.Values.podSecurityContext | default dict) | nindent 2 }}
{{- range $field := list "imagePullSecrets" "nodeSelector" "priorityClassName" "tolerations" }}
{{- with get $.Values $field }}
{{ dict $field . | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{/* The same for a container. */}}
{{- define "scaling.container" -}}
image: {{ include "scaling.image" . | quote }}
{{- with .Values.image.pullPolicy }}
imagePullPolicy: {{ . }}
{{- end }}
securityContext: {{- toYaml (.Values.securityContext | default dict) | nindent 2 }}
{{- end -}}
