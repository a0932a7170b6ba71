apiVersion: v1
kind: ServiceAccount
metadata: {{- include "scaling.metadata" (dict "root" .) | nindent 2 }}
automountServiceAccountToken: false
