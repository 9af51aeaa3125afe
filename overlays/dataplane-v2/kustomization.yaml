# Enforces Kubeflow's NetworkPolicies. Choose this before the cluster exists.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - path: cluster.yaml
    target: {kind: ContainerCluster}
