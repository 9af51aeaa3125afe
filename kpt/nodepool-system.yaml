apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: kubeflow-system # kpt-set: ${name}-system
  annotations:
    cnrm.cloud.google.com/project-id: PROJECT_ID # kpt-set: ${gcloud.core.project}
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  resourceID: system
  location: us-central1-a # kpt-set: ${location}
  clusterRef:
    name: kubeflow # kpt-set: ${name}
  initialNodeCount: 2 # kpt-set: ${pool.system.initial-nodes}
  autoscaling:
    totalMinNodeCount: 2 # kpt-set: ${pool.system.min-nodes}
    totalMaxNodeCount: 8 # kpt-set: ${pool.system.max-nodes}
    locationPolicy: BALANCED
  management:
    autoRepair: true
    autoUpgrade: true
  nodeConfig:
    machineType: e2-standard-8 # kpt-set: ${pool.system.machine-type}
    diskType: pd-balanced # kpt-set: ${pool.system.disk-type}
    diskSizeGb: 100 # kpt-set: ${pool.system.disk-size-gb}
    serviceAccountRef:
      name: kubeflow-vm # kpt-set: ${name}-vm
    oauthScopes:
      - https://www.googleapis.com/auth/cloud-platform
    workloadMetadataConfig:
      mode: GKE_METADATA
    metadata:
      disable-legacy-endpoints: "true"
    # GKE keeps what a manifest omits, so labels and taints are always written.
    labels:
      kfgke.dev/pool: system
    taint: []
