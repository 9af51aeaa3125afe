# What an accepted edit does, as of Config Connector 1.155 and GKE's documentation of 2026-08.
# The first entry that fits decides; an edit that none fits happens in place.
# "if" is a field that must be set, and not false, for the entry to fit.
- kind: ContainerCluster
  fields: [spec.minMasterVersion]
  effect: upgrades the control plane
- kind: ContainerCluster
  fields: [spec.nodeVersion]
  if: spec.releaseChannel
  effect: no effect
  why: in a release channel, Config Connector ignores nodeVersion once the cluster exists
  instead: remove it, since the channel upgrades the nodes
- kind: ContainerCluster
  fields: [spec.nodeConfig.imageType, spec.nodeConfig.linuxNodeConfig, spec.nodeVersion, spec.enableShieldedNodes,
    spec.enableIntranodeVisibility, spec.networkPolicy, spec.addonsConfig.dnsCacheConfig]
  effect: rolls the nodes
- kind: ContainerCluster
  fields: [spec.nodeConfig.resourceManagerTags]
  effect: in place
- kind: ContainerCluster
  fields: [spec.nodeConfig]
  effect: no effect
  why: Config Connector does not update this part of a cluster's own nodeConfig
  instead: declare the nodes in a ContainerNodePool, where it can change
- kind: ContainerNodePool
  fields: [spec.version]
  if: spec.management.autoUpgrade
  effect: no effect
  why: with autoUpgrade, Config Connector ignores version once the pool exists
  instead: remove it, or set management.autoUpgrade to false outside a release channel
- kind: ContainerNodePool
  fields: [spec.nodeCount]
  if: spec.autoscaling
  effect: no effect
  why: with autoscaling, Config Connector ignores nodeCount once the pool exists
  instead: change the limits under autoscaling
- kind: ContainerNodePool
  fields: [spec.nodeConfig.kubeletConfig, spec.nodeConfig.linuxNodeConfig, spec.nodeConfig.windowsNodeConfig, spec.queuedProvisioning.enabled]
  effect: no effect
  why: under server-side apply, Config Connector ignores this field once the pool exists
  instead: rename the pool and apply with --prune, so that a new pool is created with it
- kind: ContainerNodePool
  fields: [spec.version, spec.nodeConfig.imageType, spec.nodeConfig.workloadMetadataConfig, spec.nodeConfig.resourceLabels,
    spec.nodeConfig.loggingVariant, spec.nodeConfig.fastSocket, spec.networkConfig.enablePrivateNodes]
  effect: rolls the nodes
