# A name here also matches an object that an overlay has since renamed.
apiVersion: builtin
kind: ReplacementTransformer
metadata:
  name: scaling-webhook-self-signed-names
replacements:
  - source: {kind: Secret, name: scaling-webhook-ca, fieldPath: metadata.name}
    targets:
      - select: {kind: Deployment, name: scaling-webhook}
        fieldPaths: ["spec.template.spec.containers.[name=webhook].args.0"]
        options: {delimiter: "=", index: 1}

  - source: {kind: ValidatingWebhookConfiguration, name: scaling-webhook, fieldPath: metadata.name}
    targets:
      - select: {kind: Deployment, name: scaling-webhook}
        fieldPaths: ["spec.template.spec.containers.[name=webhook].args.1"]
        options: {delimiter: "=", index: 1}
      - select: {kind: ClusterRole, name: scaling-webhook}
        fieldPaths: [rules.0.resourceNames.0]

  - source: {kind: ServiceAccount, name: scaling-webhook, fieldPath: metadata.namespace}
    targets:
      - select: {kind: ValidatingAdmissionPolicy, name: scaling-webhook-ca-bundle-only}
        fieldPaths: [spec.matchConditions.0.expression]
        options: {delimiter: "'", index: 3}

  - source: {kind: ServiceAccount, name: scaling-webhook, fieldPath: metadata.name}
    targets:
      - select: {kind: ValidatingAdmissionPolicy, name: scaling-webhook-ca-bundle-only}
        fieldPaths: [spec.matchConditions.0.expression]
        options: {delimiter: "'", index: 7}
