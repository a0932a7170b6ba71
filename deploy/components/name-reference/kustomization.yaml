# Not a part of the install. Add it to a kustomization of your own workloads, so that namePrefix
# and nameSuffix also change the schedule's name in the HPAs that use it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component

configurations:
  - name-reference.yaml
