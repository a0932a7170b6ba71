apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: scaling-webhook
rules:
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [scaling-webhook-ca]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: scaling-webhook
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: scaling-webhook
subjects:
  - kind: ServiceAccount
    name: scaling-webhook
---
# policy.yaml narrows `patch` down to the caBundle.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: scaling-webhook
rules:
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    resourceNames: [CONFIGURATION]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: scaling-webhook
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: scaling-webhook
subjects:
  - kind: ServiceAccount
    name: scaling-webhook
