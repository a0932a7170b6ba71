apiVersion: v1
kind: Service
metadata:
  name: scaling-monitor
  namespace: scaling-system
  labels:
    app.kubernetes.io/name: scaling-monitor
    # For the ServiceMonitor. certmanager/ and self-signed/ overwrite the name label of all they list.
    app.kubernetes.io/component: scaling-monitor
spec:
  selector:
    app.kubernetes.io/name: scaling-monitor
  # For scrapers that skip a pod which is not Ready.
  publishNotReadyAddresses: true
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
      protocol: TCP
