# Has the binding follow an overlay's namePrefix or nameSuffix. The kustomize in kubectl 1.30 does
# not know this reference, and a binding that names no policy silently enforces nothing.
nameReference:
  - group: admissionregistration.k8s.io
    kind: ValidatingAdmissionPolicy
    fieldSpecs:
      - group: admissionregistration.k8s.io
        kind: ValidatingAdmissionPolicyBinding
        path: spec/policyName
