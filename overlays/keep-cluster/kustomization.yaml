# Deleting the ContainerCluster, with any tool, leaves the GKE cluster running.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: cluster.yaml
    target: {kind: ContainerCluster}
