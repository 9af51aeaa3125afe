apiVersion: compute.cnrm.cloud.google.com/v1beta1
kind: ComputeAddress
metadata:
  name: NAME-ip # kpt-set: ${name}-ip
  annotations:
    cnrm.cloud.google.com/project-id: PROJECT # kpt-set: ${gcloud.core.project}
spec:
  location: global
  addressType: EXTERNAL
