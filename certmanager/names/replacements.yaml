# A name here also matches an object that an overlay has since renamed.
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: scaling-webhook-certmanager-names
replacements:
  - source: {kind: Service, name: scaling-webhook, fieldPath: metadata.name}
    targets:
      - select: {kind: Certificate, name: scaling-webhook-tls}
        fieldPaths: [spec.dnsNames.0]
        options: {delimiter: ., index: 0}

  - source: {kind: Service, name: scaling-webhook, fieldPath: metadata.namespace}
    targets:
      - select: {kind: Certificate, name: scaling-webhook-tls}
        fieldPaths: [spec.dnsNames.0]
        options: {delimiter: ., index: 1}

  - source: {kind: Certificate, name: scaling-webhook-tls, fieldPath: metadata.namespace}
    targets:
      - select: {group: admissionregistration.k8s.io, name: scaling-webhook}
        fieldPaths: ["metadata.annotations.[cert-manager.io/inject-ca-from]"]
        options: {delimiter: /, index: 0}

  - source: {kind: Certificate, name: scaling-webhook-tls, fieldPath: metadata.name}
    targets:
      - select: {group: admissionregistration.k8s.io, name: scaling-webhook}
        fieldPaths: ["metadata.annotations.[cert-manager.io/inject-ca-from]"]
        options: {delimiter: /, index: 1}
      - select: {kind: Certificate, name: scaling-webhook-tls}
        fieldPaths: [spec.secretName]
      - select: {kind: Deployment, name: scaling-webhook}
        fieldPaths: ["spec.template.spec.volumes.[name=tls].secret.secretName"]
