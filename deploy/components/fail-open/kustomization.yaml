# Admits schedules unchecked while no replica answers, as during the first install. Use it together
# with crash-guard, which goes on refusing those that would crash the adapter.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

patches:
  - target:
      kind: (Mutating|Validating)WebhookConfiguration
      name: scaling-webhook
    # In both, the first webhook is the one for schedules.
    patch: |-
      - op: replace
        path: /webhooks/0/failurePolicy
        value: Ignore
