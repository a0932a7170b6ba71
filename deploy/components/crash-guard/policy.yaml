apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: scaling-crash-guard
  labels:
    app.kubernetes.io/name: scaling-webhook
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [zalando.org]
        apiVersions: [v1]
        resources: [scalingschedules, clusterscalingschedules]
        operations: [CREATE, UPDATE]
        scope: "*"
  matchConditions:
    - name: not-being-deleted
      expression: "!has(object.metadata.deletionTimestamp)"
  variables:
    - name: before
      expression: "oldObject == null ? [] : oldObject.?spec.?schedules.orValue([])"
    - name: after
      expression: object.?spec.?schedules.orValue([])
  # Counted, so that an update is refused only for a fault that it adds.
  validations:
    - message: >-
        missing-period: an entry of type Repeating must have a period,
        or kube-metrics-adapter crashes
      reason: Invalid
      expression: >-
        variables.after.filter(s, s.type == 'Repeating' && !has(s.period)).size() <=
        variables.before.filter(s, s.type == 'Repeating' && !has(s.period)).size()
    - message: >-
        missing-date: an entry of type OneTime must have a date,
        or kube-metrics-adapter crashes
      reason: Invalid
      expression: >-
        variables.after.filter(s, s.type == 'OneTime' && !has(s.date)).size() <=
        variables.before.filter(s, s.type == 'OneTime' && !has(s.date)).size()
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: scaling-crash-guard
  labels:
    app.kubernetes.io/name: scaling-webhook
spec:
  policyName: scaling-crash-guard
  validationActions: [Deny]
