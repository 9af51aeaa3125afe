# What single fields may hold, from the GKE API (cloud.google.com/go/container v1.56.1) and Config
# Connector 1.155, as of 2026-12-25. Paths start at spec.
# An "open" list grows, so a value that is not a slip of a known one only warns.
enums:
  - {path: releaseChannel.channel, values: [RAPID, REGULAR, STABLE, EXTENDED, UNSPECIFIED]}
  - {path: networkingMode, values: [VPC_NATIVE, ROUTES]}
  - {path: datapathProvider, values: [LEGACY_DATAPATH, ADVANCED_DATAPATH, DATAPATH_PROVIDER_UNSPECIFIED]}
  - {path: ipAllocationPolicy.stackType, values: [IPV4, IPV4_IPV6, STACK_TYPE_UNSPECIFIED]}
  - {path: privateIpv6GoogleAccess, values: [PRIVATE_IPV6_GOOGLE_ACCESS_DISABLED, PRIVATE_IPV6_GOOGLE_ACCESS_TO_GOOGLE, PRIVATE_IPV6_GOOGLE_ACCESS_BIDIRECTIONAL, PRIVATE_IPV6_GOOGLE_ACCESS_UNSPECIFIED]}
  - {path: inTransitEncryptionConfig, values: [IN_TRANSIT_ENCRYPTION_DISABLED, IN_TRANSIT_ENCRYPTION_INTER_NODE_TRANSPARENT, IN_TRANSIT_ENCRYPTION_CONFIG_UNSPECIFIED]}
  - {path: networkPolicy.provider, values: [CALICO, PROVIDER_UNSPECIFIED]}
  - {path: gatewayApiConfig.channel, values: [CHANNEL_DISABLED, CHANNEL_STANDARD, CHANNEL_EXPERIMENTAL, CHANNEL_UNSPECIFIED]}
  - {path: dnsConfig.clusterDns, values: [PLATFORM_DEFAULT, CLOUD_DNS, KUBE_DNS, PROVIDER_UNSPECIFIED]}
  - {path: dnsConfig.clusterDnsScope, values: [CLUSTER_SCOPE, VPC_SCOPE, DNS_SCOPE_UNSPECIFIED]}
  - {path: databaseEncryption.state, values: [ENCRYPTED, DECRYPTED, ALL_OBJECTS_ENCRYPTION_ENABLED]}
  - {path: binaryAuthorization.evaluationMode, values: [DISABLED, PROJECT_SINGLETON_POLICY_ENFORCE, POLICY_BINDINGS, POLICY_BINDINGS_AND_PROJECT_SINGLETON_POLICY_ENFORCE, EVALUATION_MODE_UNSPECIFIED]}
  - {path: securityPostureConfig.mode, values: [DISABLED, BASIC, ENTERPRISE, MODE_UNSPECIFIED]}
  - {path: securityPostureConfig.vulnerabilityMode, values: [VULNERABILITY_DISABLED, VULNERABILITY_BASIC, VULNERABILITY_ENTERPRISE, VULNERABILITY_MODE_UNSPECIFIED]}
  - {path: protectConfig.workloadConfig.auditMode, values: [DISABLED, BASIC, BASELINE, RESTRICTED, MODE_UNSPECIFIED]}
  - {path: protectConfig.workloadVulnerabilityMode, values: [DISABLED, BASIC, WORKLOAD_VULNERABILITY_MODE_UNSPECIFIED]}
  - {path: clusterTelemetry.type, values: [DISABLED, ENABLED, SYSTEM_ONLY, UNSPECIFIED]}
  - {path: addonsConfig.cloudrunConfig.loadBalancerType, values: [LOAD_BALANCER_TYPE_EXTERNAL, LOAD_BALANCER_TYPE_INTERNAL, LOAD_BALANCER_TYPE_UNSPECIFIED]}
  - {path: addonsConfig.istioConfig.auth, values: [AUTH_NONE, AUTH_MUTUAL_TLS]}
  - {path: loggingService, values: [logging.googleapis.com/kubernetes, none], removed: {logging.googleapis.com: logging.googleapis.com/kubernetes}}
  - {path: monitoringService, values: [monitoring.googleapis.com/kubernetes, none], removed: {monitoring.googleapis.com: monitoring.googleapis.com/kubernetes}}
  - {path: "loggingConfig.enableComponents[]", open: true, values: [SYSTEM_COMPONENTS, WORKLOADS, APISERVER, SCHEDULER, CONTROLLER_MANAGER, KCP_SSHD, KCP_CONNECTION, KCP_HPA, KCP_VPA]}
  - path: "monitoringConfig.enableComponents[]"
    open: true
    values: [SYSTEM_COMPONENTS, APISERVER, SCHEDULER, CONTROLLER_MANAGER, STORAGE, HPA, POD, DAEMONSET, DEPLOYMENT, STATEFULSET, CADVISOR, KUBELET, DCGM, JOBSET]
    removed: {WORKLOADS: ""}
  - {path: "monitoringConfig.advancedDatapathObservabilityConfig[].relayMode", values: [DISABLED, INTERNAL_VPC_LB, EXTERNAL_LB, RELAY_MODE_UNSPECIFIED]}
  - {path: "notificationConfig.pubsub.filter.eventType[]", open: true, values: [UPGRADE_AVAILABLE_EVENT, UPGRADE_EVENT, SECURITY_BULLETIN_EVENT, UPGRADE_INFO_EVENT]}
  - {path: "maintenancePolicy.maintenanceExclusion[].exclusionOptions.scope", values: [NO_UPGRADES, NO_MINOR_UPGRADES, NO_MINOR_OR_NODE_UPGRADES]}
  - {path: clusterAutoscaling.autoscalingProfile, values: [BALANCED, OPTIMIZE_UTILIZATION, PROFILE_UNSPECIFIED]}
  - {path: clusterAutoscaling.autoProvisioningDefaults.upgradeSettings.strategy, values: &strategy [SURGE, BLUE_GREEN, SHORT_LIVED, NODE_POOL_UPDATE_STRATEGY_UNSPECIFIED]}
  - {path: upgradeSettings.strategy, values: *strategy}
  - {path: autoscaling.locationPolicy, values: [BALANCED, ANY, LOCATION_POLICY_UNSPECIFIED]}
  - {path: placementPolicy.type, values: [COMPACT, TYPE_UNSPECIFIED]}
  - {path: confidentialNodes.confidentialInstanceType, values: &confidential [SEV, SEV_SNP, TDX, CONFIDENTIAL_INSTANCE_TYPE_UNSPECIFIED]}
  - {path: nodeConfig.confidentialNodes.confidentialInstanceType, values: *confidential}
  - {path: nodePoolDefaults.nodeConfigDefaults.loggingVariant, values: &variant [DEFAULT, MAX_THROUGHPUT, VARIANT_UNSPECIFIED]}
  - {path: nodeConfig.loggingVariant, values: *variant}
  - path: nodeConfig.imageType
    open: true
    anyCase: true
    values: &images [COS_CONTAINERD, UBUNTU_CONTAINERD, WINDOWS_LTSC_CONTAINERD, CUSTOM_CONTAINERD]
    removed: &docker {COS: COS_CONTAINERD, UBUNTU: UBUNTU_CONTAINERD, CONTAINER_VM: COS_CONTAINERD, GCI: COS_CONTAINERD,
      WINDOWS_LTSC: WINDOWS_LTSC_CONTAINERD, WINDOWS_SAC: WINDOWS_LTSC_CONTAINERD, WINDOWS_SAC_CONTAINERD: WINDOWS_LTSC_CONTAINERD}
  - {path: clusterAutoscaling.autoProvisioningDefaults.imageType, open: true, anyCase: true, values: *images, removed: *docker}
  - {path: "nodeConfig.taint[].effect", rule: taint-effect, values: [NO_SCHEDULE, PREFER_NO_SCHEDULE, NO_EXECUTE]}
  - {path: "nodeConfig.guestAccelerator[].gpuDriverInstallationConfig.gpuDriverVersion", values: [DEFAULT, LATEST, INSTALLATION_DISABLED, GPU_DRIVER_VERSION_UNSPECIFIED]}
  - {path: "nodeConfig.guestAccelerator[].gpuSharingConfig.gpuSharingStrategy", values: [TIME_SHARING, MPS]}
  - {path: nodeConfig.workloadMetadataConfig.mode, values: [GKE_METADATA, GCE_METADATA, MODE_UNSPECIFIED]}
  - {path: nodeConfig.workloadMetadataConfig.nodeMetadata, values: [GKE_METADATA_SERVER, EXPOSE, SECURE, UNSPECIFIED]}
  - {path: nodeConfig.reservationAffinity.consumeReservationType, values: [NO_RESERVATION, ANY_RESERVATION, SPECIFIC_RESERVATION, ANY_RESERVATION_THEN_FAIL, UNSPECIFIED]}
  - {path: nodeConfig.sandboxConfig.sandboxType, anyCase: true, values: [GVISOR]}
  - {path: "nodeConfig.soleTenantConfig.nodeAffinity[].operator", values: [IN, NOT_IN]}
  - {path: nodeConfig.hostMaintenancePolicy.maintenanceInterval, values: [AS_NEEDED, PERIODIC, MAINTENANCE_INTERVAL_UNSPECIFIED]}
  - {path: nodeConfig.kubeletConfig.cpuManagerPolicy, values: [static, none]}
  - {path: nodeConfig.linuxNodeConfig.cgroupMode, values: [CGROUP_MODE_V1, CGROUP_MODE_V2, CGROUP_MODE_UNSPECIFIED]}
  - {path: nodeConfig.windowsNodeConfig.osVersion, values: [OS_VERSION_LTSC2019, OS_VERSION_LTSC2022, OS_VERSION_UNSPECIFIED]}
  - {path: "nodeConfig.containerdConfig.registryHosts[].hosts[].capabilities[]", values: [HOST_CAPABILITY_PULL, HOST_CAPABILITY_RESOLVE, HOST_CAPABILITY_PUSH]}

# Above "usual" is a warning: Google raises such limits.
ranges:
  - {path: initialNodeCount, min: 0}
  - {path: nodeCount, min: 0}
  - {path: autoscaling.minNodeCount, min: 0}
  - {path: autoscaling.maxNodeCount, min: 0, usual: 1000}
  - {path: autoscaling.totalMinNodeCount, min: 0}
  - {path: autoscaling.totalMaxNodeCount, min: 0}
  - {path: maxPodsPerNode, min: 8, usual: 256, zeroIsUnset: true}
  - {path: defaultMaxPodsPerNode, min: 8, usual: 256, zeroIsUnset: true}
  - {path: upgradeSettings.maxSurge, min: 0}
  - {path: upgradeSettings.maxUnavailable, min: 0}
  - {path: upgradeSettings.blueGreenSettings.standardRolloutPolicy.batchPercentage, min: 0, max: 1}
  - {path: upgradeSettings.blueGreenSettings.standardRolloutPolicy.batchNodeCount, min: 0}
  - {path: clusterAutoscaling.autoProvisioningDefaults.upgradeSettings.blueGreenSettings.standardRolloutPolicy.batchPercentage, min: 0, max: 1}
  - {path: "clusterAutoscaling.resourceLimits[].minimum", min: 0}
  - {path: nodeConfig.localSsdCount, min: 0, usual: 32}
  - {path: nodeConfig.ephemeralStorageConfig.localSsdCount, min: 0, usual: 32}
  - {path: nodeConfig.ephemeralStorageLocalSsdConfig.localSsdCount, min: 0, usual: 32}
  - {path: nodeConfig.localNvmeSsdBlockConfig.localSsdCount, min: 0, usual: 32}
  - {path: nodeConfig.advancedMachineFeatures.threadsPerCore, min: 1, max: 2, zeroIsUnset: true}
  - {path: nodeConfig.kubeletConfig.podPidsLimit, min: 1024, max: 4194304, zeroIsUnset: true}
  - {path: nodeConfig.kubeletConfig.imageGcLowThresholdPercent, min: 10, max: 85, zeroIsUnset: true}
  - {path: nodeConfig.kubeletConfig.imageGcHighThresholdPercent, min: 10, max: 85, zeroIsUnset: true}

# "seconds" marks protobuf durations, which are written in seconds alone.
durations:
  - {path: nodeConfig.kubeletConfig.cpuCfsQuotaPeriod, min: 1ms, max: 1s}
  - {path: nodeConfig.kubeletConfig.imageMinimumGcAge, max: 2m}
  - {path: nodeConfig.kubeletConfig.imageMaximumGcAge}
  - {path: upgradeSettings.blueGreenSettings.nodePoolSoakDuration, seconds: true, max: 168h}
  - {path: upgradeSettings.blueGreenSettings.standardRolloutPolicy.batchSoakDuration, seconds: true}
  - {path: clusterAutoscaling.autoProvisioningDefaults.upgradeSettings.blueGreenSettings.nodePoolSoakDuration, seconds: true, max: 168h}
  - {path: clusterAutoscaling.autoProvisioningDefaults.upgradeSettings.blueGreenSettings.standardRolloutPolicy.batchSoakDuration, seconds: true}

forms:
  - {path: authenticatorGroupsConfig.securityGroup, pattern: '^gke-security-groups@.+$', form: gke-security-groups@YOUR-DOMAIN}
  - {path: databaseEncryption.keyName, pattern: '^projects/[^/]+/locations/[^/]+/keyRings/[^/]+/cryptoKeys/[^/]+$', form: projects/PROJECT/locations/REGION/keyRings/RING/cryptoKeys/KEY}
  - {path: resourceUsageExportConfig.bigqueryDestination.datasetId, pattern: '^\w+$', form: "the dataset's own name: letters, digits and _"}
  - {path: placementPolicy.tpuTopology, pattern: '^\d+(x\d+){1,2}$', form: a shape such as 2x2x1}
  - {path: "enableK8sBetaApis.enabledApis[]", pattern: '^[^/]+/v\d+beta\d+/[^/]+$', form: GROUP/v1beta1/RESOURCE}
  - {path: "nodeConfig.tags[]", pattern: &tag '^[a-z]([-a-z0-9]{0,61}[a-z0-9])?$', form: &tagForm "at most 63 lower-case letters, digits and hyphens, starting with a letter"}
  - {path: "nodePoolAutoConfig.networkTags.tags[]", pattern: *tag, form: *tagForm}

reservedMetadata: [cluster-location, cluster-name, cluster-uid, configure-sh, containerd-configure-sh, enable-os-login,
  gci-ensure-gke-docker, gci-metrics-enabled, gci-update-strategy, instance-template, kube-env, startup-script, user-data,
  disable-address-manager, windows-startup-script-ps1, common-psm1, k8s-node-setup-psm1, install-ssh-psm1, user-profile-psm1]

sysctls: [net.core.busy_poll, net.core.busy_read, net.core.netdev_max_backlog, net.core.rmem_max, net.core.rmem_default,
  net.core.wmem_default, net.core.wmem_max, net.core.optmem_max, net.core.somaxconn, net.ipv4.neigh.default.gc_thresh1,
  net.ipv4.neigh.default.gc_thresh2, net.ipv4.neigh.default.gc_thresh3, net.ipv4.tcp_rmem, net.ipv4.tcp_wmem, net.ipv4.tcp_tw_reuse,
  net.ipv4.tcp_mtu_probing, net.ipv4.tcp_max_orphans, net.ipv4.tcp_max_tw_buckets, net.ipv4.tcp_syn_retries, net.ipv4.tcp_ecn,
  net.ipv4.tcp_congestion_control, net.ipv6.conf.all.disable_ipv6, net.ipv6.conf.default.disable_ipv6, net.netfilter.nf_conntrack_max,
  net.netfilter.nf_conntrack_buckets, net.netfilter.nf_conntrack_tcp_timeout_close_wait, net.netfilter.nf_conntrack_tcp_timeout_time_wait,
  net.netfilter.nf_conntrack_tcp_timeout_established, net.netfilter.nf_conntrack_acct, kernel.keys.maxkeys, kernel.keys.maxbytes,
  kernel.shmmni, kernel.shmmax, kernel.shmall, kernel.core_pattern, kernel.perf_event_paranoid, kernel.sched_rt_runtime_us,
  kernel.softlockup_panic, kernel.yama.ptrace_scope, kernel.kptr_restrict, kernel.dmesg_restrict, kernel.sysrq, fs.aio-max-nr, fs.file-max,
  fs.inotify.max_user_instances, fs.inotify.max_user_watches, fs.nr_open, vm.dirty_background_ratio, vm.dirty_background_bytes,
  vm.dirty_expire_centisecs, vm.dirty_ratio, vm.dirty_bytes, vm.dirty_writeback_centisecs, vm.max_map_count, vm.overcommit_memory,
  vm.overcommit_ratio, vm.vfs_cache_pressure, vm.swappiness, vm.watermark_scale_factor, vm.min_free_kbytes]

# Config Connector's annotations, without their prefix. "kinds" are the only ones that read it.
annotations:
  project-id: {}
  folder-id: {}
  organization-id: {}
  blueprint: {}
  deletion-policy: {values: [abandon, none, delete]}
  state-into-spec: {values: [absent, merge]}
  management-conflict-prevention-policy: {values: [none, resource]}
  actuation-mode: {values: [Paused, Reconciling]}
  reconcile-interval-in-seconds: {number: true}
  backoff-max-delay-in-seconds: {number: true}
  remove-default-node-pool: {boolean: true, kinds: [ContainerCluster]}
  remove-default-node-pool-allow-node-config: {boolean: true, kinds: [ContainerCluster]}
  force-destroy: {boolean: true}
  delete-contents-on-destroy: {boolean: true}
  disable-dependent-services: {boolean: true}
  disable-on-destroy: {boolean: true}
  allow-stopping-for-update: {boolean: true}
  auto-create-network: {boolean: true}
  create-gsa-key-secret: {boolean: true}
  ignore-warnings: {boolean: true}
  skip-wait-on-job-termination: {boolean: true}
  on-delete: {}
  unmanaged: {}
  reconciler: {}
  min-master-version: {}
  sqlinstance-advanced-dr: {}
  mutable-but-unreadable-fields: {}
  mutable-but-unreadable-fields-hash: {}
  observed-secret-versions: {}
  last-changed-cookie: {}
  supports-ssa: {}
