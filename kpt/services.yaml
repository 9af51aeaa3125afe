apiVersion: serviceusage.cnrm.cloud.google.com/v1beta1
kind: Service
metadata:
  name: kubeflow-cloudresourcemanager # kpt-set: ${name}-cloudresourcemanager
  annotations:
    # Others in the project use the API too, so deleting this object must not turn it off.
    cnrm.cloud.google.com/deletion-policy: abandon
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  resourceID: cloudresourcemanager.googleapis.com
  projectRef:
    external: PROJECT_ID # kpt-set: ${gcloud.core.project}
---
apiVersion: serviceusage.cnrm.cloud.google.com/v1beta1
kind: Service
metadata:
  name: kubeflow-compute # kpt-set: ${name}-compute
  annotations:
    # Others in the project use the API too, so deleting this object must not turn it off.
    cnrm.cloud.google.com/deletion-policy: abandon
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  resourceID: compute.googleapis.com
  projectRef:
    external: PROJECT_ID # kpt-set: ${gcloud.core.project}
---
apiVersion: serviceusage.cnrm.cloud.google.com/v1beta1
kind: Service
metadata:
  name: kubeflow-container # kpt-set: ${name}-container
  annotations:
    # Others in the project use the API too, so deleting this object must not turn it off.
    cnrm.cloud.google.com/deletion-policy: abandon
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  resourceID: container.googleapis.com
  projectRef:
    external: PROJECT_ID # kpt-set: ${gcloud.core.project}
---
apiVersion: serviceusage.cnrm.cloud.google.com/v1beta1
kind: Service
metadata:
  name: kubeflow-iam # kpt-set: ${name}-iam
  annotations:
    # Others in the project use the API too, so deleting this object must not turn it off.
    cnrm.cloud.google.com/deletion-policy: abandon
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  resourceID: iam.googleapis.com
  projectRef:
    external: PROJECT_ID # kpt-set: ${gcloud.core.project}
---
apiVersion: serviceusage.cnrm.cloud.google.com/v1beta1
kind: Service
metadata:
  name: kubeflow-iamcredentials # kpt-set: ${name}-iamcredentials
  annotations:
    # Others in the project use the API too, so deleting this object must not turn it off.
    cnrm.cloud.google.com/deletion-policy: abandon
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  resourceID: iamcredentials.googleapis.com
  projectRef:
    external: PROJECT_ID # kpt-set: ${gcloud.core.project}
---
apiVersion: serviceusage.cnrm.cloud.google.com/v1beta1
kind: Service
metadata:
  name: kubeflow-logging # kpt-set: ${name}-logging
  annotations:
    # Others in the project use the API too, so deleting this object must not turn it off.
    cnrm.cloud.google.com/deletion-policy: abandon
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  resourceID: logging.googleapis.com
  projectRef:
    external: PROJECT_ID # kpt-set: ${gcloud.core.project}
---
apiVersion: serviceusage.cnrm.cloud.google.com/v1beta1
kind: Service
metadata:
  name: kubeflow-monitoring # kpt-set: ${name}-monitoring
  annotations:
    # Others in the project use the API too, so deleting this object must not turn it off.
    cnrm.cloud.google.com/deletion-policy: abandon
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  resourceID: monitoring.googleapis.com
  projectRef:
    external: PROJECT_ID # kpt-set: ${gcloud.core.project}
