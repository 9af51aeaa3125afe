# Managed Prometheus, and costs by namespace and label in the billing export.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: cluster.yaml
    target: {kind: ContainerCluster}
