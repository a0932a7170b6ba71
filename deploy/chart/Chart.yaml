apiVersion: v2
name: scaling-webhook
description: Admission webhook for the ScalingSchedules and HPAs that kube-metrics-adapter reads
type: application
version: 0.1.0
appVersion: 0.1.0
# The -0 admits the versions of managed clusters, such as 1.30.4-eks-a737599.
kubeVersion: ">=1.30.0-0"
keywords: [autoscaling, hpa, kube-metrics-adapter]
