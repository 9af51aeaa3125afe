apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata:
  name: any
  annotations:
    cnrm.cloud.google.com/deletion-policy: abandon
