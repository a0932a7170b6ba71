# averageValue is what one pod handles, so the replicas are a schedule's value divided by it.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: cart
  namespace: shop
  annotations:
    metric-config.pods.busy-workers.json-path/json-key: $.workers[*].busy
    metric-config.pods.busy-workers.json-path/aggregator: sum
    metric-config.pods.busy-workers.json-path/path: /stats
    metric-config.pods.busy-workers.json-path/port: "9090"
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: cart}
  minReplicas: 3
  maxReplicas: 90
  metrics:
    - type: Object
      object:
        describedObject: {apiVersion: zalando.org/v1, kind: ScalingSchedule, name: office-hours}
        metric: {name: office-hours}
        target: {type: AverageValue, averageValue: "50"}
    - type: Object
      object:
        describedObject: {apiVersion: zalando.org/v1, kind: ClusterScalingSchedule, name: black-friday}
        metric: {name: black-friday}
        target: {type: AverageValue, averageValue: "50"}
    - type: Pods
      pods:
        metric: {name: busy-workers}
        target: {type: AverageValue, averageValue: "8"}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: mailer
  namespace: shop
  annotations:
    metric-config.external.mail-backlog.prometheus/query: sum(mail_queue_length)
    metric-config.external.mail-backlog.prometheus/interval: 30s
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: mailer}
  minReplicas: 2
  maxReplicas: 20
  metrics:
    - type: Object
      object:
        describedObject: {apiVersion: zalando.org/v1, kind: ClusterScalingSchedule, name: black-friday}
        metric: {name: black-friday}
        target: {type: AverageValue, averageValue: "250"}
    - type: External
      external:
        metric:
          name: mail-backlog
          selector:
            matchLabels: {type: prometheus}
        target: {type: AverageValue, averageValue: "1000"}
