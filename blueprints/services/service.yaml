apiVersion: serviceusage.cnrm.cloud.google.com/v1beta1
kind: Service
metadata:
  name: NAME-API # kpt-set: ${name}-${api}
  annotations:
    # Others in the project use the API too, so deleting this object must not turn it off.
    cnrm.cloud.google.com/deletion-policy: abandon
spec:
  resourceID: API.googleapis.com # kpt-set: ${api}.googleapis.com
  projectRef:
    external: PROJECT # kpt-set: ${gcloud.core.project}
