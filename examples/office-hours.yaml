# The load that the shop expects on working days, in requests a second.
apiVersion: zalando.org/v1
kind: ScalingSchedule
metadata:
  name: office-hours
  namespace: shop
spec:
  schedules:
    - type: Repeating
      value: 600
      period:
        days: [Mon, Tue, Wed, Thu, Fri]
        startTime: "08:00"
        endTime: "18:00"
        timezone: Europe/Berlin
    - type: Repeating
      value: 900
      period:
        days: [Thu, Fri]
        startTime: "18:00"
        endTime: "22:00"
        timezone: Europe/Berlin
