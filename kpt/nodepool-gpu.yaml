apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: kubeflow-gpu # kpt-set: ${name}-gpu
  annotations:
    cnrm.cloud.google.com/project-id: PROJECT_ID # kpt-set: ${gcloud.core.project}
  namespace: PROJECT_ID # kpt-set: ${management-namespace}
spec:
  resourceID: gpu
  location: us-central1-a # kpt-set: ${location}
  clusterRef:
    name: kubeflow # kpt-set: ${name}
  nodeLocations: # kpt-set: ${pool.gpu.zones}
    - "us-central1-a"
  initialNodeCount: 0 # kpt-set: ${pool.gpu.initial-nodes}
  autoscaling:
    totalMinNodeCount: 0 # kpt-set: ${pool.gpu.min-nodes}
    totalMaxNodeCount: 4 # kpt-set: ${pool.gpu.max-nodes}
    locationPolicy: ANY
  management:
    autoRepair: true
    autoUpgrade: true
  nodeConfig:
    machineType: g2-standard-8 # kpt-set: ${pool.gpu.machine-type}
    spot: true # kpt-set: ${pool.gpu.spot}
    diskType: pd-balanced # kpt-set: ${pool.gpu.disk-type}
    diskSizeGb: 100 # kpt-set: ${pool.gpu.disk-size-gb}
    guestAccelerator:
      - type: nvidia-l4 # kpt-set: ${pool.gpu.gpu-type}
        count: 1 # kpt-set: ${pool.gpu.gpu-count}
        gpuDriverInstallationConfig:
          gpuDriverVersion: DEFAULT # kpt-set: ${pool.gpu.gpu-driver}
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
      kfgke.dev/pool: gpu
    taint:
      - effect: NO_SCHEDULE
        key: nvidia.com/gpu
        value: present
