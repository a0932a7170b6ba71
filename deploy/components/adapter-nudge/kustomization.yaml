# Lets kube-metrics-adapter scale a target across the gap that the HPA's tolerance leaves.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - rbac.yaml
