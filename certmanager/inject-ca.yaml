# Merged into both webhook configurations, beside any annotations that they have.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: scaling-webhook
  annotations:
    cert-manager.io/inject-ca-from: NAMESPACE/CERTIFICATE
