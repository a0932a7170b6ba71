# The CRD accepts this. The webhook and `kubectl scaling lint` do not.
apiVersion: zalando.org/v1
kind: ScalingSchedule
metadata:
  name: lunch
  namespace: shop
spec:
  schedules:
    - type: Repeating
      value: 700
      durationMinutes: 90
    - type: Repeating
      value: 700
      period:
        days: [Sat]
        startTime: "12:00"
        endTime: "13:30"
        timezone: Europe/Lodnon
