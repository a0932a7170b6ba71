# Runs `kubectl scaling monitor` beside the webhook. monitor-alerts has Prometheus read it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

resources:
  - account.yaml
  - role.yaml
  - deployment.yaml
  - service.yaml

# Takes over an image that a lower layer has set. The `images:` of a higher one change both.
replacements:
  - source:
      kind: Deployment
      name: scaling-webhook
      fieldPath: spec.template.spec.containers.[name=webhook].image
    targets:
      - select: {kind: Deployment, name: scaling-monitor}
        fieldPaths: ["spec.template.spec.containers.[name=monitor].image"]
