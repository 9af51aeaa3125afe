apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata:
  name: any
spec:
  monitoringConfig:
    enableComponents: [SYSTEM_COMPONENTS]
    managedPrometheus:
      enabled: true
  costManagementConfig:
    enabled: true
