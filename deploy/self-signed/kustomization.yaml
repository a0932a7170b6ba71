# For clusters without cert-manager: kubectl apply -k deploy/self-signed
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: scaling-system

labels:
  - pairs:
      app.kubernetes.io/name: scaling-webhook

resources:
  - ../base
  - secret.yaml
  - rbac.yaml
  - policy.yaml

patches:
  - path: self-sign.yaml
    target:
      kind: Deployment
      name: scaling-webhook

configurations:
  - references.yaml

# An overlay that changes the namespace or the names must list this again.
transformers:
  - names
