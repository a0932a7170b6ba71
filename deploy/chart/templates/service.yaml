apiVersion: v1
kind: Service
metadata: {{- include "scaling.metadata" (dict "root" . "annotations" .Values.service.annotations) | nindent 2 }}
spec:
  selector: {{- include "scaling.selector" . | nindent 4 }}
  ports:
    - name: https
      port: {{ .Values.service.port }}
      targetPort: https
      protocol: TCP
    - name: admin
      port: 8080
      targetPort: admin
      protocol: TCP
