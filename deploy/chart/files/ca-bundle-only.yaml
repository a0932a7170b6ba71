# RBAC cannot grant one field. Without this policy, whoever took over a replica could widen the
# webhook's rules and then read or rewrite every object in the cluster.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: scaling-webhook-ca-bundle-only
spec:
  failurePolicy: Fail
  matchConstraints:
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    resourceRules:
      - apiGroups: [admissionregistration.k8s.io]
        apiVersions: ["*"]
        resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
        operations: [UPDATE]
        scope: "*"
  matchConditions:
    - name: is-scaling-webhook
      expression: request.userInfo.username == 'system:serviceaccount:' + 'NAMESPACE' + ':' + 'ACCOUNT'
  variables:
    - name: before
      expression: dyn(oldObject).?webhooks.orValue([])
    - name: after
      expression: dyn(object).?webhooks.orValue([])
  validations:
    - message: scaling-webhook may not add, remove or reorder webhooks
      reason: Forbidden
      expression: variables.after.map(w, w.name) == variables.before.map(w, w.name)
    # Every key is compared, which also covers the fields that Kubernetes adds later.
    - message: scaling-webhook may change nothing in a webhook but its caBundle
      reason: Forbidden
      expression: >-
        variables.after.all(a, variables.before.all(b, a.name != b.name || (
          [a, b].all(w, w.all(k, k == 'clientConfig' || a[?k] == b[?k])) &&
          [a, b].all(w, w.clientConfig.all(k,
            k == 'caBundle' || a.clientConfig[?k] == b.clientConfig[?k])))))
    # An ownerReference, for one, would have the garbage collector delete the configuration.
    - message: scaling-webhook may not change the metadata
      reason: Forbidden
      expression: >-
        [dyn(object.metadata), dyn(oldObject.metadata)].all(m, m.all(k,
          k in ['generation', 'managedFields', 'resourceVersion'] ||
          dyn(object.metadata)[?k] == dyn(oldObject.metadata)[?k]))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: scaling-webhook-ca-bundle-only
spec:
  policyName: scaling-webhook-ca-bundle-only
  validationActions: [Deny]
