apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: NAME-ACCOUNT # kpt-set: ${name}-${account}
  annotations:
    cnrm.cloud.google.com/project-id: PROJECT # kpt-set: ${gcloud.core.project}
spec:
  displayName: NAME PURPOSE # kpt-set: ${name} ${purpose}
