apiVersion: kfgke.dev/v1
kind: KubeflowCluster
metadata:
  name: research
spec:
  project: demo-project
  location: us-central1
  channel: stable
  version: 1.35
  labels: {team: ml}
  ingressAddress: true
  pipelines: {bucket: {}, database: {}}
  nodePools:
    - {name: system, machineType: e2-standard-8, minNodes: 1, maxNodes: 6}
    - name: train
      provisioning: spot
      gpu: {type: nvidia-tesla-a100, count: 2}
      zones: [us-central1-a]
      maxNodes: 4
      labels: {use: training}
    - {name: batch, provisioning: preemptible, machineType: n2-standard-16, localSSDs: 2, maxNodes: 9, taints: [{key: batch, value: "yes", effect: NoSchedule}]}
    - {name: infer, gpu: {type: nvidia-l4}, zones: [us-central1-a], disk: {sizeGb: 200}, maxNodes: 2}
