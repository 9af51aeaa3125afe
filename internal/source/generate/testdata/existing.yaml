apiVersion: kfgke.dev/v1
kind: KubeflowCluster
metadata:
  name: kubeflow
spec:
  project: demo-project
  location: us-central1-a
  management: {namespace: config-control}
  nodeServiceAccount: nodes@demo-project.iam.gserviceaccount.com
  bootstrapAccount: default
  nodePools:
    - {name: system, machineType: e2-standard-8, initialNodes: 2, minNodes: 2, maxNodes: 8}
