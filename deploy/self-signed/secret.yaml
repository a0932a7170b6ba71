# The replicas fill this in. Shipping it spares them the right to create Secrets, which RBAC cannot
# limit to one name. It has no `data`, so applying it again leaves the CA alone. It has no
# `type` either: that cannot change, and certmanager/ may have left a TLS Secret by this name.
apiVersion: v1
kind: Secret
metadata:
  name: scaling-webhook-ca
