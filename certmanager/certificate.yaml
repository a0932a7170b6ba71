apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: scaling-webhook-tls
spec:
  secretName: CERTIFICATE
  dnsNames:
    - SERVICE.NAMESPACE.svc
  usages: [digital signature, server auth]
  duration: 2160h0m0s # 90 days
  renewBefore: 720h0m0s # 30 days
  privateKey:
    algorithm: ECDSA
    size: 256
    rotationPolicy: Always
  issuerRef:
    group: cert-manager.io
    kind: Issuer
    name: scaling-webhook-ca
