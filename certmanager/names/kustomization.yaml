# Fills in the references that kustomize does not know about, written in capitals in the manifests.
# List it under `transformers:` in the outermost overlay that changes the namespace or the names.
# A `replacements:` field would run only in its own layer, and leave stale names behind.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources:
  - replacements.yaml
