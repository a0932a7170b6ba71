# The API server accepts this, and the adapter then collects none of its metrics.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: search
  namespace: shop
  annotations:
    metric-config.external.search-lag.prometheus/query: max(search_lag_seconds)
    metric-config.external.search-lag.prometheus/interval: "30"
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: search}
  maxReplicas: 10
  metrics:
    - type: External
      external:
        metric:
          name: search-lag
          selector:
            matchLabels: {type: prometheus}
        target: {type: Value, value: "5"}
