apiVersion: kfgke.dev/v1
kind: KubeflowCluster
metadata:
  name: dev
spec:
  project: demo-dev
  location: us-central1-a
  channel: RAPID
  inventory: dev
  nodePools:
    - name: system
      machineType: e2-standard-8
      minNodes: 1
      maxNodes: 4
    - name: gpu
      provisioning: spot
      gpu: {type: nvidia-l4, count: 1}
      maxNodes: 2
