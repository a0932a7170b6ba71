apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: scaling-webhook-self-signed
spec:
  selfSigned: {}
---
# A CA of its own, so that renewing the serving certificate leaves the caBundle as it is.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: scaling-webhook-ca
spec:
  isCA: true
  commonName: scaling-webhook CA
  secretName: scaling-webhook-ca
  # Spelt as Go prints them, so that a round trip through cert-manager is not drift.
  duration: 87600h0m0s # 10 years
  renewBefore: 8760h0m0s # 1 year
  privateKey:
    algorithm: ECDSA
    size: 256
    # The caBundle changes at once, but a pod's files only a minute or so later. With the same key,
    # a renewed CA still vouches for the certificate that the pods serve in between.
    rotationPolicy: Never
  issuerRef:
    group: cert-manager.io
    kind: Issuer
    name: scaling-webhook-self-signed
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: scaling-webhook-ca
spec:
  ca:
    secretName: scaling-webhook-ca
