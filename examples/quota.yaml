# Enough for office hours, and too little for the sale: `kubectl scaling ready` says by how much.
apiVersion: v1
kind: ResourceQuota
metadata:
  name: compute
  namespace: shop
spec:
  hard:
    requests.cpu: "30"
    requests.memory: 128Gi
