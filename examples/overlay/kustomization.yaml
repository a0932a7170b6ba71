# A platform team's own install: renamed, with its own image, settings and replica count.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

namespace: platform-scaling
namePrefix: acme-

resources:
  - ../../certmanager

components:
  - ../../deploy/components/crash-guard
  - ../../deploy/components/network-policy
  - ../../deploy/components/plugin-roles

# Carries the new namespace and names into the Certificates and the inject-ca-from annotations.
transformers:
  - ../../certmanager/names

images:
  - name: scaling-webhook
    newName: registry.example/platform/scaling-webhook
    newTag: 0.1.0

configMapGenerator:
  - name: scaling-webhook-config
    behavior: replace
    literals:
      - |
        config.yaml=adapter: {defaultWindow: 15m}
        warnOnlyNamespaces: ["legacy-*"]

patches:
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: scaling-webhook
        namespace: scaling-system
      spec:
        replicas: 3
  # Only the control plane may send reviews: from its own addresses, or through konnectivity's pods
  # in kube-system. On Cilium an ipBlock matches no node, so read docs/install.md#network-policy.
  - target: {kind: NetworkPolicy, name: scaling-webhook}
    patch: |-
      - op: add
        path: /spec/ingress/0/from
        value:
          - ipBlock: {cidr: 10.0.0.0/28}
          - namespaceSelector:
              matchLabels: {kubernetes.io/metadata.name: kube-system}
