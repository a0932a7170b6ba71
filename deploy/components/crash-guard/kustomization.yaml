# Refuses the two schedule shapes that crash the adapter. It needs no webhook, so it can be
# installed alone, and it goes on working while the webhook is switched off.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - policy.yaml

configurations:
  - references.yaml
