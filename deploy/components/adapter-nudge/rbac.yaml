apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: scaling-adapter-nudge
  labels:
    app.kubernetes.io/name: scaling-webhook
rules:
  - apiGroups: ["*"]
    resources: ["*/scale"]
    verbs: [get, update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: scaling-adapter-nudge
  labels:
    app.kubernetes.io/name: scaling-webhook
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: scaling-adapter-nudge
# The accounts of the adapter's chart and of its plain manifests. Patch this if yours is another.
subjects:
  - kind: ServiceAccount
    name: kube-metrics-adapter
    namespace: kube-system
  - kind: ServiceAccount
    name: custom-metrics-apiserver
    namespace: kube-system
