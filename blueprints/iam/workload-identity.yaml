apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: NAME-ACCOUNT-wi-PURPOSE-HASH # kpt-set: ${name}-${account}-wi-${purpose}-${hash}
spec:
  member: serviceAccount:PROJECT.svc.id.goog[NAMESPACE/ACCOUNT] # kpt-set: serviceAccount:${gcloud.core.project}.svc.id.goog[${kubernetes-account}]
  role: roles/iam.workloadIdentityUser
  resourceRef:
    apiVersion: iam.cnrm.cloud.google.com/v1beta1
    kind: IAMServiceAccount
    name: NAME-ACCOUNT # kpt-set: ${name}-${account}
