# Every command but doctor. Bind it in a namespace for a team, or cluster-wide.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-scaling-view
  labels:
    app.kubernetes.io/name: scaling-webhook
rules:
  - apiGroups: [zalando.org]
    resources: [scalingschedules, clusterscalingschedules]
    verbs: [get, list]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [get, list]
  - apiGroups: [custom.metrics.k8s.io]
    resources: ["*"]
    verbs: [get]
---
# Lets the plugin read the adapter's flags. RBAC cannot select by label, so this shows every
# Deployment where it is bound: bind it in the adapter's namespace if that is kube-system.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-scaling-adapter-settings
  labels:
    app.kubernetes.io/name: scaling-webhook
rules:
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list]
---
# What doctor reads outside any namespace. Bind it cluster-wide.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-scaling-doctor
  labels:
    app.kubernetes.io/name: scaling-webhook
rules:
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [scalingschedules.zalando.org, clusterscalingschedules.zalando.org]
    verbs: [get]
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    verbs: [get, list]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
    verbs: [get, list]
---
# What doctor reads in the webhook's namespace. No Secret is among it.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: kubectl-scaling-doctor
  namespace: scaling-system
  labels:
    app.kubernetes.io/name: scaling-webhook
rules:
  - apiGroups: [""]
    resources: [configmaps, services]
    verbs: [get]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list]
  - apiGroups: [cert-manager.io]
    resources: [certificates]
    verbs: [get]
