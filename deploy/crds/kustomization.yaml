# For the demo and the tests. In a real cluster kube-metrics-adapter owns these CRDs,
# so no install includes this folder.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - scalingschedules.yaml
  - clusterscalingschedules.yaml
