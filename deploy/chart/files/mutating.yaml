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
      # The schema is not checked yet, so the spec may be anything.
      - name: lacks-a-window
        expression: >-
          has(object.spec) && type(object.spec) == map &&
          object.spec.?scalingWindowDurationMinutes.orValue(null) == null
      # Removing a finalizer is an UPDATE, and must work while the webhook is down.
      - name: changes-a-live-spec
        expression: >-
          oldObject == null ||
          (!has(oldObject.metadata.deletionTimestamp) && object.?spec != oldObject.?spec)
    failurePolicy: Fail
    matchPolicy: Equivalent
    objectSelector: {}
    reinvocationPolicy: IfNeeded
    sideEffects: None
    timeoutSeconds: 5
