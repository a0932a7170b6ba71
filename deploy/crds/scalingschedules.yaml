apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: scalingschedules.zalando.org
spec:
  group: zalando.org
  scope: Namespaced
  names:
    kind: ScalingSchedule
    listKind: ScalingScheduleList
    plural: scalingschedules
    singular: scalingschedule
    shortNames: [sched, schedule]
    categories: [all]
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - {name: Active, type: boolean, jsonPath: .status.active}
      schema:
        openAPIV3Schema:
          description: A metric that follows the clock, for the HPAs of one namespace.
          type: object
          required: [spec]
          properties:
            apiVersion: {type: string}
            kind: {type: string}
            metadata: {type: object}
            spec:
              type: object
              required: [schedules]
              properties:
                scalingWindowDurationMinutes:
                  description: How long each ramp up and down takes.
                  type: integer
                  format: int64
                schedules:
                  description: The entries. The largest value among them is served.
                  type: array
                  items:
                    type: object
                    required: [type, value]
                    properties:
                      type: {type: string, enum: [OneTime, Repeating]}
                      value: {type: integer, format: int64}
                      durationMinutes: {type: integer}
                      date: {type: string, format: date-time}
                      endDate: {type: string, format: date-time}
                      period:
                        type: object
                        required: [days, startTime, timezone]
                        properties:
                          days:
                            type: array
                            items: {type: string, enum: [Sun, Mon, Tue, Wed, Thu, Fri, Sat]}
                          # Unanchored, as in the adapter's CRD: "09:00:00" gets through.
                          startTime: {type: string, pattern: "([01][0-9]|2[0-3]):[0-5][0-9]"}
                          endTime: {type: string, pattern: "([01][0-9]|2[0-3]):[0-5][0-9]"}
                          timezone: {type: string}
            status:
              type: object
              properties:
                active: {type: boolean, default: false}
