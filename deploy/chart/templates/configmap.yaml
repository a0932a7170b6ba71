{{- /* The old pods need the old ConfigMap until the new ones are healthy. */ -}}
{{- $annotations := dict "argocd.argoproj.io/sync-options" "PruneLast=true" "kustomize.toolkit.fluxcd.io/prune" "disabled" -}}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "scaling.metadata" (dict "root" . "name" (include "scaling.configMap" .) "annotations" $annotations) | nindent 2 }}
data:
  config.yaml: |
    {{- toYaml .Values.config | nindent 4 }}
