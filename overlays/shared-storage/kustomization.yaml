# The drivers for volumes that many pods share: Filestore and Cloud Storage buckets.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: cluster.yaml
    target: {kind: ContainerCluster}
