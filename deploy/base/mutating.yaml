# See validating.yaml for why the defaults are spelt out and caBundle is left out.
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: scaling-webhook
webhooks:
  - name: schedules.mutate.kubectl-scaling.dev
    admissionReviewVersions: [v1]
    clientConfig:
      service:
        name: scaling-webhook
        path: /mutate
        port: 443
    rules:
      - apiGroups: [zalando.org]
        apiVersions: [v1]
        resources: [scalingschedules, clusterscalingschedules]
        operations: [CREATE, UPDATE]
        scope: "*"
    matchConditions:
      - name: not-being-deleted
        expression: "!has(object.metadata.deletionTimestamp)"
    failurePolicy: Fail
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
