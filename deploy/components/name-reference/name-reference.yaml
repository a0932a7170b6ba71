# Tells kustomize where HPAs and StackSets name a schedule.
nameReference:
  - group: zalando.org
    kind: ScalingSchedule
    fieldSpecs:
      - group: autoscaling
        kind: HorizontalPodAutoscaler
        path: spec/metrics/object/describedObject/name
      - group: zalando.org
        kind: StackSet
        path: spec/stackTemplate/spec/autoscaler/metrics/scalingSchedule/name
  - group: zalando.org
    kind: ClusterScalingSchedule
    fieldSpecs:
      - group: autoscaling
        kind: HorizontalPodAutoscaler
        path: spec/metrics/object/describedObject/name
      - group: zalando.org
        kind: StackSet
        path: spec/stackTemplate/spec/autoscaler/metrics/clusterScalingSchedule/name
