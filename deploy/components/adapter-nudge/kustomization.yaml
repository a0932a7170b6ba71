# Lets kube-metrics-adapter scale a target across the gap that the HPA's tolerance leaves.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - rbac.yaml

# The monitor may not ask what the adapter is allowed, so it is told. List this after `monitor`.
patches:
  - target: {kind: Deployment, name: scaling-monitor}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/args/-
        value: --nudge
