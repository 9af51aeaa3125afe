apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: kubeflow-vm # kpt-set: ${name}-vm
  annotations:
    cnrm.cloud.google.com/project-id: PROJECT_ID # kpt-set: ${gcloud.core.project}
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  displayName: kubeflow nodes # kpt-set: ${name} nodes
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: kubeflow-vm-container-defaultnod-69661bc1 # kpt-set: ${name}-vm-container-defaultnod-69661bc1
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  memberFrom:
    serviceAccountRef:
      name: kubeflow-vm # kpt-set: ${name}-vm
  role: roles/container.defaultNodeServiceAccount
  resourceRef:
    apiVersion: resourcemanager.cnrm.cloud.google.com/v1beta1
    kind: Project
    external: projects/PROJECT_ID # kpt-set: projects/${gcloud.core.project}
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: kubeflow-vm-artifactregistry-rea-8ffd4ca4 # kpt-set: ${name}-vm-artifactregistry-rea-8ffd4ca4
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  memberFrom:
    serviceAccountRef:
      name: kubeflow-vm # kpt-set: ${name}-vm
  role: roles/artifactregistry.reader
  resourceRef:
    apiVersion: resourcemanager.cnrm.cloud.google.com/v1beta1
    kind: Project
    external: projects/PROJECT_ID # kpt-set: projects/${gcloud.core.project}
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: kubeflow-admin # kpt-set: ${name}-admin
  annotations:
    cnrm.cloud.google.com/project-id: PROJECT_ID # kpt-set: ${gcloud.core.project}
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  displayName: kubeflow Kubeflow admin # kpt-set: ${name} Kubeflow admin
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMServiceAccount
metadata:
  name: kubeflow-user # kpt-set: ${name}-user
  annotations:
    cnrm.cloud.google.com/project-id: PROJECT_ID # kpt-set: ${gcloud.core.project}
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  displayName: kubeflow Kubeflow user # kpt-set: ${name} Kubeflow user
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: kubeflow-admin-iam-serviceaccountad-74d6f3a9 # kpt-set: ${name}-admin-iam-serviceaccountad-74d6f3a9
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  memberFrom:
    serviceAccountRef:
      name: kubeflow-admin # kpt-set: ${name}-admin
  role: roles/iam.serviceAccountAdmin
  resourceRef:
    apiVersion: iam.cnrm.cloud.google.com/v1beta1
    kind: IAMServiceAccount
    name: kubeflow-user # kpt-set: ${name}-user
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: kubeflow-admin-wi-kf-admin-725c1bd7 # kpt-set: ${name}-admin-wi-kf-admin-725c1bd7
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  member: serviceAccount:PROJECT_ID.svc.id.goog[istio-system/kf-admin] # kpt-set: serviceAccount:${gcloud.core.project}.svc.id.goog[istio-system/kf-admin]
  role: roles/iam.workloadIdentityUser
  resourceRef:
    apiVersion: iam.cnrm.cloud.google.com/v1beta1
    kind: IAMServiceAccount
    name: kubeflow-admin # kpt-set: ${name}-admin
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: kubeflow-admin-wi-kf-admin-a18326fd # kpt-set: ${name}-admin-wi-kf-admin-a18326fd
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  member: serviceAccount:PROJECT_ID.svc.id.goog[kubeflow/kf-admin] # kpt-set: serviceAccount:${gcloud.core.project}.svc.id.goog[kubeflow/kf-admin]
  role: roles/iam.workloadIdentityUser
  resourceRef:
    apiVersion: iam.cnrm.cloud.google.com/v1beta1
    kind: IAMServiceAccount
    name: kubeflow-admin # kpt-set: ${name}-admin
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: kubeflow-admin-wi-profiles-controller-fca36376 # kpt-set: ${name}-admin-wi-profiles-controller-fca36376
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  member: serviceAccount:PROJECT_ID.svc.id.goog[kubeflow/profiles-controller-service-account] # kpt-set: serviceAccount:${gcloud.core.project}.svc.id.goog[kubeflow/profiles-controller-service-account]
  role: roles/iam.workloadIdentityUser
  resourceRef:
    apiVersion: iam.cnrm.cloud.google.com/v1beta1
    kind: IAMServiceAccount
    name: kubeflow-admin # kpt-set: ${name}-admin
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: kubeflow-user-wi-ml-pipeline-ui-a86bac9a # kpt-set: ${name}-user-wi-ml-pipeline-ui-a86bac9a
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  member: serviceAccount:PROJECT_ID.svc.id.goog[kubeflow/ml-pipeline-ui] # kpt-set: serviceAccount:${gcloud.core.project}.svc.id.goog[kubeflow/ml-pipeline-ui]
  role: roles/iam.workloadIdentityUser
  resourceRef:
    apiVersion: iam.cnrm.cloud.google.com/v1beta1
    kind: IAMServiceAccount
    name: kubeflow-user # kpt-set: ${name}-user
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: kubeflow-user-wi-ml-pipeline-visualiz-a9299084 # kpt-set: ${name}-user-wi-ml-pipeline-visualiz-a9299084
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  member: serviceAccount:PROJECT_ID.svc.id.goog[kubeflow/ml-pipeline-visualizationserver] # kpt-set: serviceAccount:${gcloud.core.project}.svc.id.goog[kubeflow/ml-pipeline-visualizationserver]
  role: roles/iam.workloadIdentityUser
  resourceRef:
    apiVersion: iam.cnrm.cloud.google.com/v1beta1
    kind: IAMServiceAccount
    name: kubeflow-user # kpt-set: ${name}-user
---
apiVersion: iam.cnrm.cloud.google.com/v1beta1
kind: IAMPolicyMember
metadata:
  name: kubeflow-user-wi-pipeline-runner-12c754a2 # kpt-set: ${name}-user-wi-pipeline-runner-12c754a2
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  member: serviceAccount:PROJECT_ID.svc.id.goog[kubeflow/pipeline-runner] # kpt-set: serviceAccount:${gcloud.core.project}.svc.id.goog[kubeflow/pipeline-runner]
  role: roles/iam.workloadIdentityUser
  resourceRef:
    apiVersion: iam.cnrm.cloud.google.com/v1beta1
    kind: IAMServiceAccount
    name: kubeflow-user # kpt-set: ${name}-user
