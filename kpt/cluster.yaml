apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata:
  name: kubeflow # kpt-set: ${name}
  annotations:
    cnrm.cloud.google.com/project-id: PROJECT_ID # kpt-set: ${gcloud.core.project}
    cnrm.cloud.google.com/remove-default-node-pool: "true"
    cnrm.cloud.google.com/remove-default-node-pool-allow-node-config: "true"
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  location: us-central1-a # kpt-set: ${location}
  releaseChannel:
    channel: REGULAR # kpt-set: ${release-channel}
  # GKE needs a first pool. It is removed as soon as the cluster exists.
  initialNodeCount: 1
  nodeConfig:
    machineType: e2-medium
    diskSizeGb: 30
    oauthScopes:
      - https://www.googleapis.com/auth/cloud-platform
    serviceAccountRef:
      name: kubeflow-vm # kpt-set: ${name}-vm
  workloadIdentityConfig:
    workloadPool: PROJECT_ID.svc.id.goog # kpt-set: ${gcloud.core.project}.svc.id.goog
  networkingMode: VPC_NATIVE
  ipAllocationPolicy:
    stackType: IPV4
  clusterAutoscaling:
    enabled: false # kpt-set: ${auto-provisioning}
