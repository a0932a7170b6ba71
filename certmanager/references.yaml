# Has these fields follow an overlay's namePrefix or nameSuffix. Unlike a replacement, this leaves
# a name alone that is none of ours, such as that of your own issuer.
nameReference:
  - group: cert-manager.io
    kind: Issuer
    fieldSpecs:
      - {group: cert-manager.io, kind: Certificate, path: spec/issuerRef/name}
  # The CA's Secret is named after its Certificate.
  - group: cert-manager.io
    kind: Certificate
    fieldSpecs:
      - {group: cert-manager.io, kind: Certificate, path: spec/secretName}
      - {group: cert-manager.io, kind: Issuer, path: spec/ca/secretName}
