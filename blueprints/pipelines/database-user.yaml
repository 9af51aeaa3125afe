apiVersion: sql.cnrm.cloud.google.com/v1beta1
kind: SQLUser
metadata:
  name: NAME-kfp-root # kpt-set: ${name}-kfp-root
  annotations:
    cnrm.cloud.google.com/project-id: PROJECT # kpt-set: ${gcloud.core.project}
spec:
  resourceID: root
  host: "%"
  instanceRef:
    name: NAME-kfp # kpt-set: ${name}-kfp
  password:
    valueFrom:
      secretKeyRef:
        name: SECRET # kpt-set: ${cloudsql-password-secret}
        key: password
