apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: scaling-webhook
  namespace: scaling-system
  labels:
    app.kubernetes.io/name: scaling-webhook
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: scaling-webhook
  policyTypes: [Ingress]
  ingress:
    # The API server: by address, or through a proxy such as konnectivity in kube-system. No
    # selector finds it on every cluster, and shutting it out would block all schedule changes, so
    # the ranges start wide. Narrow them to your control plane.
    - ports:
        - port: https
          protocol: TCP
      from:
        - ipBlock:
            cidr: 0.0.0.0/0
        - ipBlock:
            cidr: ::/0
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: kube-system
    # Prometheus. The kubelet's probes come from the pod's own node, which is always let in.
    - ports:
        - port: admin
          protocol: TCP
      from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
