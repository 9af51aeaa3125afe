apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata:
  name: any
spec:
  maintenancePolicy:
    recurringWindow:
      startTime: "2026-01-03T02:00:00Z"
      endTime: "2026-01-03T10:00:00Z"
      recurrence: FREQ=WEEKLY;BYDAY=SA,SU
