apiVersion: v1
kind: ServiceAccount
metadata:
  name: scaling-monitor
  namespace: scaling-system
  labels:
    app.kubernetes.io/name: scaling-monitor
automountServiceAccountToken: false
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: scaling-monitor
  labels:
    app.kubernetes.io/name: scaling-monitor
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: scaling-monitor
subjects:
  - kind: ServiceAccount
    name: scaling-monitor
    namespace: scaling-system
