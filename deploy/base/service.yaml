apiVersion: v1
kind: Service
metadata:
  name: scaling-webhook
spec:
  selector:
    app.kubernetes.io/name: scaling-webhook
  ports:
    - name: https
      port: 443
      targetPort: https
      protocol: TCP
    - name: admin
      port: 8080
      targetPort: admin
      protocol: TCP
