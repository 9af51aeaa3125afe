apiVersion: kfgke.dev/v1
kind: KubeflowCluster
metadata:
  name: kubeflow
spec:
  project: demo-project
  location: us-central1-a
  channel: REGULAR
  inventory: kubeflow # whose objects these are; keep it if you rename the cluster
  nodePools:
    - name: system
      machineType: e2-standard-8
      initialNodes: 2 # in each zone; cannot change later
      minNodes: 2
      maxNodes: 8
    - name: gpu
      provisioning: spot
      gpu: {type: nvidia-l4, count: 1}
      minNodes: 0
      maxNodes: 4
