apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: NAME-ACCOUNT-PURPOSE-HASH # kpt-set: ${name}-${account}-${purpose}-${hash}
spec:
  member: serviceAccount:EMAIL # kpt-set: serviceAccount:${existing-account}
  memberFrom:
    serviceAccountRef:
      name: NAME-ACCOUNT # kpt-set: ${name}-${own-account}
  role: ROLE # kpt-set: ${role}
  resourceRef:
    apiVersion: API-VERSION # kpt-set: ${target-api-version}
    kind: KIND # kpt-set: ${target-kind}
    name: NAME-TARGET # kpt-set: ${name}-${target}
    external: projects/PROJECT # kpt-set: projects/${target-project}
