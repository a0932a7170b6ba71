# No verdict depends on another object, so this account has no role and no token.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: scaling-webhook
automountServiceAccountToken: false
