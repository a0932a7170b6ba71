{{- if .Values.pluginRoles.enabled }}
{{- include "scaling.copy" (dict "root" . "manifests" (.Files.Get "files/plugin-roles.yaml")) }}
{{- end }}
