# Leaves our CA out of certmanager/. Name your issuer with a patch, as docs/install.md shows.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target: {group: cert-manager.io, name: scaling-webhook-(ca|self-signed)}
    patch: |-
      $patch: delete
      apiVersion: cert-manager.io/v1
      kind: Issuer
      metadata:
        name: scaling-webhook-ca
