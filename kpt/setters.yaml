apiVersion: v1
kind: ConfigMap
metadata:
  name: setters
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  auto-provisioning: "false"
  gcloud.core.project: PROJECT_ID
  location: us-central1-a
  management-namespace: PROJECT_ID
  name: kubeflow
  pool.gpu.disk-size-gb: "100"
  pool.gpu.disk-type: pd-balanced
  pool.gpu.gpu-count: "1"
  pool.gpu.gpu-driver: DEFAULT
  pool.gpu.gpu-type: nvidia-l4
  pool.gpu.initial-nodes: "0"
  pool.gpu.machine-type: g2-standard-8
  pool.gpu.max-nodes: "4"
  pool.gpu.min-nodes: "0"
  pool.gpu.spot: "true"
  pool.gpu.zones: '["us-central1-a"]'
  pool.system.disk-size-gb: "100"
  pool.system.disk-type: pd-balanced
  pool.system.initial-nodes: "2"
  pool.system.machine-type: e2-standard-8
  pool.system.max-nodes: "8"
  pool.system.min-nodes: "2"
  release-channel: REGULAR
