- op: add
  path: /spec/template/spec/containers/0/args/-
  value: --tls-cert=/etc/scaling-webhook/tls/tls.crt
- op: add
  path: /spec/template/spec/containers/0/args/-
  value: --tls-key=/etc/scaling-webhook/tls/tls.key
# The whole folder: the kubelet never updates a subPath mount.
- op: add
  path: /spec/template/spec/containers/0/volumeMounts/-
  value:
    name: tls
    mountPath: /etc/scaling-webhook/tls
    readOnly: true
- op: add
  path: /spec/template/spec/volumes/-
  value:
    name: tls
    secret:
      secretName: SERVING_SECRET
