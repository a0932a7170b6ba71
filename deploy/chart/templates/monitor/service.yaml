{{- if .Values.monitor.enabled }}
{{- $labels := dict "app.kubernetes.io/component" "scaling-monitor" -}}
apiVersion: v1
kind: Service
metadata: {{- include "scaling.metadata" (dict "root" . "monitor" true "labels" $labels) | nindent 2 }}
spec:
  selector: {{- include "scaling.monitorSelector" . | nindent 4 }}
  publishNotReadyAddresses: true
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
      protocol: TCP
{{- end }}
