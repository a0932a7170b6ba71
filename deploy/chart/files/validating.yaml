# Fields that the API server would default are spelt out, and caBundle is left to whoever injects
# it. Otherwise Argo CD and Flux would report drift. namespaceSelector is left out too: AKS adds to
# it, and an empty one would conflict with that on every server-side apply.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: scaling-webhook
webhooks:
  - name: schedules.validate.kubectl-scaling.dev
    admissionReviewVersions: [v1]
    clientConfig:
      service:
        name: scaling-webhook
        path: /validate
        port: 443
    rules:
      - apiGroups: [zalando.org]
        apiVersions: [v1]
        resources: [scalingschedules, clusterscalingschedules]
        operations: [CREATE, UPDATE]
        scope: "*"
    matchConditions:
      # Removing a finalizer is an UPDATE, and must work while the webhook is down.
      - name: not-only-finalizers
        expression: >-
          oldObject == null || object.?spec != oldObject.?spec ||
          object.metadata.?finalizers == oldObject.metadata.?finalizers
      # The adapter reads a schedule until it is gone, so a deleted one may still gain no crash.
      # A CREATE can carry a deletionTimestamp too, so only the old object's is believed.
      - name: live-or-may-crash
        expression: >-
          oldObject == null || !has(oldObject.metadata.deletionTimestamp) ||
          (object.?spec != oldObject.?spec && object.?spec.?schedules.orValue([]).exists(s,
            s.type == 'Repeating' ? !has(s.period) : !has(s.date)))
    # One bad schedule can crash the adapter for the whole cluster.
    failurePolicy: Fail
    matchPolicy: Equivalent
    objectSelector: {}
    sideEffects: None
    timeoutSeconds: 5

  - name: hpas.validate.kubectl-scaling.dev
    admissionReviewVersions: [v1]
    clientConfig:
      service:
        name: scaling-webhook
        path: /validate
        port: 443
    rules:
      - apiGroups: [autoscaling]
        apiVersions: [v2]
        resources: [horizontalpodautoscalers, horizontalpodautoscalers/status]
        operations: [CREATE, UPDATE]
        scope: Namespaced
    matchConditions:
      # A write to the status can change annotations. Those of the HPA controller do not.
      - name: not-only-status
        expression: >-
          request.?subResource.orValue('') == '' ||
          object.metadata.?annotations != oldObject.metadata.?annotations
      # The sizes come first: a search that exceeds CEL's cost limit would skip the webhook.
      - name: uses-kube-metrics-adapter
        expression: >-
          object.metadata.?annotations.orValue({}).size() > 1000 ||
          object.?spec.?metrics.orValue([]).size() > 1000 ||
          object.metadata.?annotations.orValue({}).exists(k, k.startsWith('metric-config.')) ||
          object.?spec.?metrics.orValue([]).exists(m,
            m.?object.?describedObject.?kind.orValue('') in ['ScalingSchedule', 'ClusterScalingSchedule'] ||
            [m.?external.?metric.?selector.?matchLabels[?'type'].orValue('')].exists(t,
              (t != '' ? t : m.?external.?metric.?name.orValue('')) in
                ['json-path', 'http', 'prometheus', 'prometheus-query', 'influxdb', 'flux-query',
                 'zmon', 'zmon-check', 'nakadi', 'sqs-queue-length', 'requests-per-second']))
    # Raising maxReplicas during an incident must not depend on us.
    failurePolicy: Ignore
    matchPolicy: Equivalent
    objectSelector: {}
    sideEffects: None
    timeoutSeconds: 3
