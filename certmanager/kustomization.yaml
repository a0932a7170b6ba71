# The recommended install: kubectl apply -k certmanager
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: scaling-system

labels:
  - pairs:
      app.kubernetes.io/name: scaling-webhook

resources:
  - ../deploy/base
  - ca.yaml
  - certificate.yaml

patches:
  - path: mount-certificate.yaml
    target:
      kind: Deployment
      name: scaling-webhook
  - path: inject-ca.yaml
    target:
      kind: (Mutating|Validating)WebhookConfiguration
      name: scaling-webhook

configurations:
  - references.yaml

# An overlay that changes the namespace or the names must list this again.
transformers:
  - names
