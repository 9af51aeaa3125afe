apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: gpu
spec:
  location: us-central1-a
  clusterRef: {external: kubeflow}
  nodeCount: 1
  nodeConfig:
    machineType: g2-standard-8
    guestAccelerator: [{type: nvidia-l4, count: 1}]
    serviceAccountRef:
      name: nodes@demo-project.iam.gserviceaccount.com
