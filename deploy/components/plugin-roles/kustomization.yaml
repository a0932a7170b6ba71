# Read-only roles for the users of kubectl scaling. Binding them is up to you.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - roles.yaml
