{{- /* Values that each pass the schema, but cannot work together. */ -}}
{{- with .Values.certificates }}
{{- if and .issuerRef (ne .mode "cert-manager") }}
{{- fail "certificates.issuerRef needs certificates.mode: cert-manager" }}
{{- end }}
{{- if and (or .secretName .caBundle) (ne .mode "secret") }}
{{- fail "certificates.secretName and certificates.caBundle need certificates.mode: secret" }}
{{- end }}
{{- if and (eq .mode "secret") (not .secretName) }}
{{- fail "certificates.mode: secret needs certificates.secretName" }}
{{- end }}
{{- if and (eq .mode "secret") (not .caBundle) (not $.Values.webhooks.annotations) }}
{{- fail "certificates.mode: secret needs certificates.caBundle, or webhooks.annotations that have the CA injected" }}
{{- end }}
{{- end }}

{{- $ports := list (int .Values.ports.https) (int .Values.ports.admin) }}
{{- if eq (first $ports) (last $ports) }}
{{- fail "ports.https and ports.admin must differ" }}
{{- end }}
{{- if and .Values.hostNetwork (has 10250 $ports) }}
{{- fail "with hostNetwork, port 10250 is the kubelet's: choose other ports" }}
{{- end }}
{{- if eq (int .Values.service.port) 8080 }}
{{- fail "service.port cannot be 8080, where the Service has the metrics" }}
{{- end }}
