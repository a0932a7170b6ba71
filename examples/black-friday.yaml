# One sale, for the HPAs of any namespace.
apiVersion: zalando.org/v1
kind: ClusterScalingSchedule
metadata:
  name: black-friday
spec:
  scalingWindowDurationMinutes: 60
  schedules:
    - type: OneTime
      value: 4000
      date: "2027-11-26T00:00:00+01:00"
      endDate: "2027-11-27T00:00:00+01:00"
