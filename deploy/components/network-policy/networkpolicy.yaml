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
    # The API server. Nothing finds it on every cluster: on Cilium even 0.0.0.0/0 matches no node or
    # pod. Shutting it out would block all schedule changes, so this port starts open to all.
    - ports:
        - port: https
          protocol: TCP
    # Prometheus. The kubelet's probes come from the pod's own node, which is always let in.
    - ports:
        - port: admin
          protocol: TCP
      from:
        - namespaceSelector:
            matchLabels:
              kubernetes.io/metadata.name: monitoring
