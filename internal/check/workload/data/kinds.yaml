# Where each kind keeps its pods, and how they are found. A new kind is a row.
#
# roles:      "each" finds the roles; their name is "name", else the value at "nameAt", else their key.
#             "template", "replicas" and "job" (the Job's own metadata) are paths from there.
#             "shape" names the reader for a role that is not a plain pod template.
# leads:      the roles whose loss ends the whole job. together: all pods must run at once.
# nameLabels: labels whose value is the workload's name; owner references are followed too.
# roleKeys:   labels or annotations whose value is the role.
# operators:  words in the name of the operator's Deployment.
- kind: TFJob
  apiVersion: kubeflow.org/v1
  retired: [tensorflow.org, kubeflow.org/v1alpha1, kubeflow.org/v1alpha2, kubeflow.org/v1beta1, kubeflow.org/v1beta2]
  today: roles are keys of spec.tfReplicaSpecs, such as Chief and Worker
  roles:
    - {each: spec.tfReplicaSpecs.*, template: template, replicas: replicas}
    - {each: "spec.replicaSpecs[]", nameAt: tfReplicaType, template: template, replicas: replicas}
  leads: [chief, master]
  together: true
  nameLabels: [training.kubeflow.org/job-name, tf-job-name, tf_job_name]
  roleKeys: [training.kubeflow.org/replica-type, replica-type, tf-replica-type, job_type]
  operators: [training-operator, tf-job-operator, tf-operator]
- kind: PyTorchJob
  apiVersion: kubeflow.org/v1
  retired: [kubeflow.org/v1alpha1, kubeflow.org/v1alpha2, kubeflow.org/v1beta1, kubeflow.org/v1beta2]
  today: roles are keys of spec.pytorchReplicaSpecs, such as Master and Worker
  roles: [{each: spec.pytorchReplicaSpecs.*, template: template, replicas: replicas}]
  leads: [master]
  together: true
  elastic: spec.elasticPolicy
  nameLabels: [training.kubeflow.org/job-name, pytorch-job-name]
  roleKeys: [training.kubeflow.org/replica-type, replica-type, pytorch-replica-type]
  operators: [training-operator, pytorch-operator]
- kind: MPIJob
  apiVersion: kubeflow.org/v2beta1
  retired: [kubeflow.org/v1alpha1, kubeflow.org/v1alpha2]
  today: roles are the keys Launcher and Worker of spec.mpiReplicaSpecs
  roles: [{each: spec.mpiReplicaSpecs.*, template: template, replicas: replicas}]
  leads: [launcher]
  together: true
  nameLabels: [training.kubeflow.org/job-name, mpi-job-name]
  roleKeys: [training.kubeflow.org/job-role, training.kubeflow.org/replica-type, mpi-job-role]
  operators: [mpi-operator, training-operator]
- kind: TrainJob
  apiVersion: trainer.kubeflow.org/v1alpha1
  roles: [{each: spec, shape: trainer}]
  leads: [launcher]
  together: true
  nameLabels: [jobset.sigs.k8s.io/jobset-name]
  roleKeys: [jobset.sigs.k8s.io/replicatedjob-name]
  operators: [kubeflow-trainer, trainer-controller]
- kind: Notebook
  apiVersion: kubeflow.org/v1
  roles: [{each: spec, name: notebook, template: template}]
  nameLabels: [notebook-name]
  operators: [notebook-controller]
- kind: SparkApplication
  apiVersion: sparkoperator.k8s.io/v1beta2
  retired: [sparkoperator.k8s.io/v1alpha1, sparkoperator.k8s.io/v1beta1]
  roles:
    - {each: spec.driver, shape: spark}
    - {each: spec.executor, shape: spark, replicas: instances}
  leads: [driver]
  nameLabels: [sparkoperator.k8s.io/app-name]
  roleKeys: [spark-role]
  operators: [spark-operator, sparkoperator]
  webhook: spark
- kind: Experiment
  apiVersion: kubeflow.org/v1beta1
  retired: [kubeflow.org/v1alpha1, kubeflow.org/v1alpha2, kubeflow.org/v1alpha3]
  roles: [{each: spec.trialTemplate.trialSpec, shape: nested}]
  nameLabels: [katib.kubeflow.org/experiment]
  roleKeys: [training.kubeflow.org/replica-type]
  notPods: katib.kubeflow.org/suggestion
  operators: [katib-controller]
- kind: InferenceService
  apiVersion: serving.kserve.io/v1beta1
  retired: [serving.kubeflow.org]
  roles:
    - {each: spec.predictor, shape: serving, replicas: minReplicas}
    - {each: spec.transformer, shape: serving, replicas: minReplicas}
    - {each: spec.explainer, shape: serving, replicas: minReplicas}
  nameLabels: [serving.kserve.io/inferenceservice]
  roleKeys: [component]
  operators: [kserve-controller]
- kind: RayJob
  apiVersion: ray.io/v1
  roles:
    - {each: spec.rayClusterSpec.headGroupSpec, name: head, template: template}
    - {each: "spec.rayClusterSpec.workerGroupSpecs[]", nameAt: groupName, template: template, replicas: replicas}
    - {each: spec.submitterPodTemplate, name: submitter}
  leads: [head]
  between: [{apiVersion: ray.io/v1, kind: RayCluster}]
  roleKeys: [ray.io/group, ray.io/node-type]
  operators: [kuberay-operator]
- kind: Workflow
  apiVersion: argoproj.io/v1alpha1
  roles: [{each: "spec.templates[]", nameAt: name, shape: argo}]
  nameLabels: [workflows.argoproj.io/workflow]
  roleKeys: [workflows.argoproj.io/template]
  operators: [workflow-controller]
# The workflow-controller of AmadeusITGroup, which is installed under more than one group.
- kind: Workflow
  apiVersion: dag.example.com/v1
  anyGroup: true
  roles: [{each: "spec.steps[]", nameAt: name, template: jobTemplate.spec.template, replicas: jobTemplate.spec.parallelism, job: jobTemplate.metadata}]
  labelsItsJobs: true
  nameLabels: [kubernetes.io/workflow, workflow]
  roleKeys: [workflow-step, workflow.step]
  operators: [workflow-controller]
- {kind: Pod, apiVersion: v1, roles: [{name: pod}]}
- {kind: ReplicationController, apiVersion: v1, roles: [{each: spec, name: pod, template: template, replicas: replicas}]}
- kind: Deployment
  apiVersion: apps/v1
  retired: &oldApps [extensions/v1beta1, apps/v1beta1, apps/v1beta2]
  roles: &replicated [{each: spec, name: pod, template: template, replicas: replicas}]
- {kind: ReplicaSet, apiVersion: apps/v1, retired: *oldApps, roles: *replicated}
- {kind: StatefulSet, apiVersion: apps/v1, retired: *oldApps, roles: *replicated}
- {kind: DaemonSet, apiVersion: apps/v1, retired: *oldApps, roles: *replicated, optional: true}
- kind: Job
  apiVersion: batch/v1
  roles: [{name: pod, template: spec.template, replicas: spec.parallelism, job: metadata}]
  nameLabels: [batch.kubernetes.io/job-name, job-name]
- kind: CronJob
  apiVersion: batch/v1
  retired: [batch/v1beta1, batch/v2alpha1]
  roles: [{each: spec.jobTemplate, name: pod, template: spec.template, replicas: spec.parallelism, job: metadata}]
