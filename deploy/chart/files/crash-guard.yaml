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
    # Labels and finalizers can always change. The adapter reads a deleted schedule until it is gone.
    - name: changes-the-spec
      expression: oldObject == null || object.?spec != oldObject.?spec
  variables:
    - name: before
      expression: "oldObject == null ? [] : oldObject.?spec.?schedules.orValue([])"
    - name: after
      expression: object.?spec.?schedules.orValue([])
  # Counted, so that an update is refused only for a crash that it adds.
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
    # The CRD takes 1.0000000001 as a whole number, and the adapter then cannot list any schedule.
    - message: >-
        fractional-number: durationMinutes must be a whole number,
        or kube-metrics-adapter serves no schedule at all
      reason: Invalid
      expression: >-
        variables.after.filter(s, has(s.durationMinutes) &&
          double(s.durationMinutes) != double(int(s.durationMinutes))).size() <=
        variables.before.filter(s, has(s.durationMinutes) &&
          double(s.durationMinutes) != double(int(s.durationMinutes))).size()
    # The adapter gives up on a schedule at a bad window, time or date, and so may not have reached
    # an old crash. Mending that would set the crash off.
    - message: >-
        missing-period, missing-date: give each entry its period or date in the same change,
        or kube-metrics-adapter crashes
      reason: Invalid
      expression: >-
        oldObject == null ||
        variables.after.all(s, s.type == 'Repeating' ? has(s.period) : has(s.date)) ||
        ([oldObject.?spec.?scalingWindowDurationMinutes.orValue(0)].all(w, w >= 0 && w <= 153722867) &&
          variables.before.all(s, s.type == 'Repeating' ?
            [s.?period.?startTime, s.?period.?endTime].all(t, string(t.orValue('00:00')).size() == 5) :
            [s.?date, s.?endDate].all(d, !d.hasValue() || string(d.value()).matches(
              '^[0-9-]{10}T[0-9:]{8}([.][0-9]+)?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$'))))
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
