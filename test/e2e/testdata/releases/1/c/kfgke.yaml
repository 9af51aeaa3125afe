# yaml-language-server: $schema=.kfgke.schema.json
# After an edit, run `kfgke generate`. Any other Config Connector field is a patch in kustomization.yaml.
apiVersion: kfgke.dev/v1
kind: KubeflowCluster
metadata:
  name: kubeflow
spec:
  project: frozen-project
  location: us-central1-a
  channel: REGULAR
  inventory: kubeflow # whose objects these are; keep it on a rename, change it in a copy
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
    - {name: cpu, machineType: e2-standard-4, maxNodes: 2, labels: {team: ml}}
  ingressAddress: true
  pipelines: {bucket: {}, database: {}}
