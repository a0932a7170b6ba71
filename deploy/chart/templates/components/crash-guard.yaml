{{- if .Values.crashGuard.enabled }}
{{- include "scaling.copy" (dict "root" . "manifests" (.Files.Get "files/crash-guard.yaml")) }}
{{- end }}
