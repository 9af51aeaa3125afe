apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata:
  name: NAME # kpt-set: ${name}
  annotations:
    cnrm.cloud.google.com/project-id: PROJECT # kpt-set: ${gcloud.core.project}
    cnrm.cloud.google.com/remove-default-node-pool: "true"
    cnrm.cloud.google.com/remove-default-node-pool-allow-node-config: "true"
spec:
  location: LOCATION # kpt-set: ${location}
  releaseChannel:
    channel: REGULAR # kpt-set: ${release-channel}
  minMasterVersion: "VERSION" # kpt-set: ${min-master-version}
  # GKE needs a first pool. It is removed as soon as the cluster exists.
  initialNodeCount: 1
  nodeConfig:
    machineType: e2-medium
    diskSizeGb: 30
    oauthScopes:
      - https://www.googleapis.com/auth/cloud-platform
    serviceAccountRef:
      name: NAME-vm # kpt-set: ${name}-${own-node-account}
      external: EMAIL # kpt-set: ${node-service-account}
  workloadIdentityConfig:
    workloadPool: PROJECT.svc.id.goog # kpt-set: ${gcloud.core.project}.svc.id.goog
  networkingMode: VPC_NATIVE
  networkRef:
    external: NETWORK # kpt-set: ${network-ref}
  subnetworkRef:
    external: SUBNETWORK # kpt-set: ${subnet-ref}
  ipAllocationPolicy:
    stackType: IPV4
    clusterSecondaryRangeName: PODS # kpt-set: ${pods-range-name}
    servicesSecondaryRangeName: SERVICES # kpt-set: ${services-range-name}
  clusterAutoscaling:
    enabled: false # kpt-set: ${auto-provisioning}
    autoProvisioningDefaults:
      oauthScopes:
        - https://www.googleapis.com/auth/cloud-platform
      serviceAccountRef:
        name: NAME-vm # kpt-set: ${name}-${own-node-account}
        external: EMAIL # kpt-set: ${node-service-account}
