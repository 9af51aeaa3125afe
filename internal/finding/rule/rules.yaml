# Every rule: why it exists, and its usual fix. "firm" rules cannot be silenced.
- title: The source
  source: "Kubernetes, kustomize and kpt, as their documentation and code describe them"
  rules:
    - name: yaml-syntax
      why: "The file is not valid YAML."
      fix: "Mend the line; indent with spaces, not tabs."
    - name: file-encoding
      why: "The file is not UTF-8 text."
      fix: "Save it as UTF-8."
    - name: helm-template
      why: "The file is a Helm template, not YAML."
      fix: "Render it with helm template first."
    - name: file-missing
      why: "A path that was named does not exist."
      fix: "Correct the path."
    - name: file-unreadable
      why: "A file cannot be read."
      fix: "Correct its permissions, or name another."
    - name: file-outside
      why: "kustomize reads no file outside a kustomization's folder."
      fix: "Move the file in, or give its folder a kustomization and list that."
    - name: path-ambiguous
      why: "A folder has more than one kustomization file."
      fix: "Keep one."
    - name: empty-source
      why: "The path holds no object, so a run would do nothing and look green."
      fix: "Name the right folder or file."
      firm: true
    - name: limit-exceeded
      why: "The input is past a limit on size, count, nesting, aliases or depth."
      fix: "Split or simplify it; docs/limits.md lists the limits."
    - name: not-an-object
      why: "A document lacks its kind or name, or is not a mapping."
      fix: "Add what is missing, or remove the document."
    - name: missing-api-version
      why: "A document has no apiVersion, so no cluster takes it."
      fix: "Add the apiVersion of its kind."
    - name: api-version
      why: "The kind is not served under this group or version."
      fix: "Write the apiVersion that the finding gives."
    - name: unknown-kind
      why: "The kind looks like a slip for a known one."
      fix: "Correct its spelling."
    - name: duplicate-key
      why: "A key appears twice, and one value would be dropped without a word."
      fix: "Keep one."
    - name: duplicate-object
      why: "Two documents declare the same object, and one would overwrite the other."
      fix: "Rename or remove one."
    - name: unlisted-file
      why: "No kustomization lists the file, so its objects are never applied."
      fix: "Add it under resources, or move it away."
    - name: patch-no-match
      why: "A patch matches no object, so it changes nothing."
      fix: "Correct its kind, name, namespace or target."
    - name: kustomization-cycle
      why: "Kustomizations include each other."
      fix: "Remove one of the references."
    - name: kustomize-failed
      why: "kustomize cannot build the folder."
      fix: "Mend what its message names."
    - name: remote-base
      why: "A remote base can change without a commit, and needs git and a network."
      fix: "Copy it into the repository, and list the copy."
    - name: function-not-run
      why: "kfgke runs no kpt function but apply-setters, and no plugin."
      fix: "Run it with its own tool, and give kfgke the result."
    - name: placeholder
      why: "A placeholder or setter was never filled in."
      fix: "Give the setter a value, or write the value."
    - name: setter-comment
      why: "A comment is nearly a kpt-set marker, so no setter reaches the field."
      fix: "Write it as # kpt-set: ${name}."
    - name: setter-failed
      why: "A setter's value cannot go into the field that it marks."
      fix: "Give a value of the field's type."
    - name: setter-unused
      why: "A setter was given a value that no field uses."
      fix: "Correct its name."
    - name: setter-owned
      why: "The value belongs to kfgke.yaml, and would differ from what is committed."
      fix: "Edit kfgke.yaml."
    - name: setters-applied
      why: "Setters changed values in memory, which kustomize build and Flux would not see."
      fix: "Write the values into the files if other tools read them."
    - name: legacy-setter
      why: "The $kpt-set comments of kpt before 1.0 are not applied."
      fix: "Write them as # kpt-set: markers."
    - name: config-invalid
      why: "kfgke.yaml holds a value that no cluster can be generated from."
      fix: "Change it as the finding says."
      source: "kfgke's config format"
    - name: base-stale
      why: "base/ is not what kfgke.yaml generates, so other tools and reviewers see other objects."
      fix: "Run kfgke generate, and commit the result."
      source: "kfgke's config format"
    - name: base-edited
      why: "base/ was edited by hand, and generating would lose the edit."
      fix: "Move the edit into a patch, or discard it with generate --force."
      source: "kfgke's config format"
    - name: unknown-rule
      why: "A rule that was named does not exist."
      fix: "Correct the name; kfgke explain lists them."
      source: "This catalogue"
- title: Fields and annotations
  source: "Config Connector's CRDs and source, and the GKE API's field comments"
  rules:
    - name: unknown-field
      why: "The schema has no such field, so it is refused or dropped."
      fix: "Correct its name, or remove it."
    - name: misplaced-field
      why: "The field exists, but at another level."
      fix: "Move it where the finding says."
    - name: wrong-type
      why: "The value has another type than the schema's: unquoted, 1.30 is the number 1.3."
      fix: "Quote it, or write the right type."
    - name: required-field
      why: "A required field is missing."
      fix: "Add it."
    - name: invalid-value
      why: "The CRD takes any text here, but GKE takes only certain values."
      fix: "Write one of the values that the finding lists."
    - name: out-of-range
      why: "The number is outside what GKE accepts."
      fix: "Write one within the range."
    - name: exclusive-fields
      why: "Only one of these fields may be set."
      fix: "Keep one."
    - name: metadata-cluster-name
      why: "Kubernetes 1.25 removed metadata.clusterName."
      fix: "Remove the line."
    - name: annotation-unknown
      why: "Config Connector ignores an annotation that it does not know."
      fix: "Correct its name."
    - name: annotation-value
      why: "Config Connector refuses or misreads this annotation's value."
      fix: "Write one of the values that the finding lists."
    - name: option-conflict
      why: "GKE refuses these options together."
      fix: "Turn one off."
    - name: option-requires
      why: "The option works only together with another."
      fix: "Set the other too, or remove this one."
    - name: option-removed
      why: "GKE has removed the option."
      fix: "Remove it, and use what replaced it."
    - name: autopilot
      why: "An Autopilot cluster manages its own nodes, and refuses these settings."
      fix: "Remove them, or use a Standard cluster."
- title: References and identities
  source: "Config Connector's reference resolution, and recordings of version 1.155"
  rules:
    - name: ref-name-is-email
      why: "Under name, Config Connector looks for an object called that, and waits for ever."
      fix: "Write the e-mail under external."
    - name: ref-name-is-path
      why: "Under name, Config Connector looks for an object, not a resource path."
      fix: "Write the path under external."
    - name: ref-name-and-external
      why: "A reference takes name or external, not both."
      fix: "Keep one."
    - name: ref-empty
      why: "A reference names nothing."
      fix: "Set name or external, or remove the reference."
    - name: ref-external-form
      why: "The value under external has a form that the field does not take."
      fix: "Write the form that the finding shows."
    - name: ref-not-found
      why: "The object that is referred to is not in the source."
      fix: "Correct the name, add the object, or use external."
    - name: ref-cycle
      why: "The objects wait for each other."
      fix: "Remove one of the references."
    - name: pool-location
      why: "A pool's location must be its cluster's; otherwise GKE cannot find the cluster."
      fix: "Use the cluster's location, and put zones under nodeLocations."
    - name: pool-project
      why: "A pool must be in its cluster's project."
      fix: "Give both the same project."
    - name: duplicate-resource
      why: "Two objects stand for one cloud resource: they fight over it, and deleting either deletes it."
      fix: "Change one's resourceID. Or take one out of its source and prune it, which leaves the resource to the other."
    - name: iam-member
      why: "The member or role of a grant is malformed."
      fix: "Write a member such as serviceAccount:EMAIL and a role such as roles/NAME."
      source: "Google Cloud IAM's documentation"
    - name: workload-pool
      why: "Workload Identity needs the pool PROJECT.svc.id.goog on the cluster."
      fix: "Set workloadIdentityConfig.workloadPool to that."
      source: "GKE's documentation"
    - name: oauth-scope
      why: "A node's OAuth scope is not one that Google knows."
      fix: "Write its full URL."
      source: "The GKE API's field comments"
- title: Default pool and node counts
  source: "Recordings of Config Connector 1.155, its Terraform provider's source, and GKE's documentation"
  rules:
    - name: default-pool
      why: "The default pool's removal is misdeclared, or conflicts with another setting."
      fix: "Change it as the finding says."
    - name: default-pool-node-config
      why: "The cluster's own nodeConfig describes a pool that is removed, which can keep the cluster from staying ready."
      fix: "Move it to a ContainerNodePool, or set the allow-node-config annotation."
    - name: no-system-pool
      why: "No pool can run system pods, such as DNS."
      fix: "Add an untainted on-demand pool."
    - name: initial-node-count
      why: "GKE needs at least one node to create a cluster."
      fix: "Set initialNodeCount to 1 or more."
    - name: node-counts
      why: "The node counts contradict each other."
      fix: "Set only the ones that the finding names."
    - name: node-count-autoscaled
      why: "A fixed node count fights the autoscaler."
      fix: "Remove nodeCount, and use initialNodeCount."
    - name: autoscaling-range
      why: "The autoscaling limits are reversed, incomplete, or mix per-zone and total counts."
      fix: "Use one pair, with the minimum not above the maximum."
    - name: autoscaling-zero
      why: "The limits leave the pool no node."
      fix: "Raise the maximum."
    - name: initial-above-max
      why: "The pool starts with more nodes than its maximum: initialNodeCount counts for each zone."
      fix: "Lower it, or raise the maximum."
    - name: pool-empty
      why: "The pool has no nodes, and nothing will add one."
      fix: "Give it a node count or autoscaling."
    - name: auto-provisioning
      why: "Node auto-provisioning lacks a limit that it needs, or has a malformed one."
      fix: "Set cpu and memory limits."
    - name: auto-provisioning-limit
      why: "The cluster's limits count every pool, and stop a pool short of its maximum."
      fix: "Raise the limit."
    - name: management-off
      why: "Auto-repair or auto-upgrade is off where GKE requires it."
      fix: "Turn it on."
- title: Machines and GPUs
  source: "Compute Engine's and GKE's documentation, in tables that carry their date"
  rules:
    - name: machine-type
      why: "The machine type is malformed, unknown to the tables, or cannot be a node."
      fix: "Choose another."
    - name: disk-type
      why: "The machine family cannot boot from this disk type."
      fix: "Choose one that the finding lists."
    - name: disk-size
      why: "The boot disk is too small or too large."
      fix: "Choose a size within the range."
    - name: local-ssd
      why: "The machine type does not take this number of local SSDs."
      fix: "Choose a number that the finding lists."
    - name: cpu-platform
      why: "The machine family does not run on this CPU platform."
      fix: "Remove minCpuPlatform, or choose another."
    - name: spot-and-preemptible
      why: "A pool is spot or preemptible, not both."
      fix: "Keep spot."
    - name: gpu-type
      why: "The GPU's name is misspelt, or unknown to the tables."
      fix: "Write its full name, such as nvidia-l4."
    - name: gpu-machine
      why: "The GPU cannot be attached to this machine type."
      fix: "Choose a machine type that the finding lists."
    - name: gpu-count
      why: "The machine type does not come with this number of GPUs."
      fix: "Choose a count that the finding lists."
    - name: gpu-zone
      why: "By the table, the zone does not offer this GPU."
      fix: "Choose a zone that has it."
    - name: gpu-driver
      why: "The driver setting is missing or unfit, so the GPUs may never become usable."
      fix: "Set gpuDriverVersion as the finding says."
    - name: gpu-sharing
      why: "The GPU sharing settings are incomplete or out of range."
      fix: "Set both a strategy and a number of clients."
    - name: gpu-partition
      why: "The GPU has no such partition size."
      fix: "Choose one that the finding lists."
    - name: gpu-retired
      why: "Google no longer offers this GPU."
      fix: "Choose a current one."
    - name: gpu-retiring
      why: "Google has announced the end of this GPU."
      fix: "Plan a move to a current one."
    - name: gpu-capacity
      why: "This machine is not offered on demand."
      fix: "Use spot, a reservation or a larger shape."
    - name: gpu-unavailable
      why: "Compute Engine says that the zone has no such GPU."
      fix: "Choose a zone that has it."
      source: "Compute Engine's API"
    - name: machine-unavailable
      why: "Compute Engine says that the zone has no such machine type."
      fix: "Choose another zone or type."
      source: "Compute Engine's API"
    - name: quota
      why: "The project's quota is too small for the first nodes (an error) or the maximum (a warning)."
      fix: "Ask for more quota, or shrink the pool."
      source: "Compute Engine's API"
- title: Names, labels and places
  source: "GKE's, Compute Engine's and Kubernetes' documentation"
  rules:
    - name: invalid-name
      why: "The name is too long, or has characters that are not allowed."
      fix: "Rename it, or set a valid resourceID."
    - name: invalid-label
      why: "Kubernetes refuses this label."
      fix: "Change its key or value."
    - name: cloud-label
      why: "Labels are copied to Google Cloud, whose rules are stricter."
      fix: "Use lower-case letters, digits, dashes and underscores."
    - name: node-label
      why: "The node label is malformed, or reserved by GKE."
      fix: "Use a key of your own."
    - name: node-metadata
      why: "The instance metadata key is reserved, or its value is unfit."
      fix: "Remove or rename it."
    - name: taint
      why: "The taint's key or value is malformed or reserved."
      fix: "Change it."
    - name: taint-effect
      why: "GKE spells effects NO_SCHEDULE, PREFER_NO_SCHEDULE and NO_EXECUTE."
      fix: "Use GKE's spelling."
    - name: invalid-location
      why: "This is not a zone or region, or the zone lies outside the cluster's region."
      fix: "Correct it."
    - name: unknown-location
      why: "The tables do not know this zone or region."
      fix: "Check its spelling; a new one is fine."
    - name: node-locations-own-zone
      why: "A zonal cluster's nodeLocations lists only its other zones."
      fix: "Remove the cluster's own zone."
    - name: invalid-time
      why: "The time or recurrence has a form that GKE refuses."
      fix: "Write the form that the finding shows."
    - name: maintenance-window
      why: "The window is too short, reversed, or declared twice."
      fix: "Leave GKE 48 hours in any 32 days, in one kind of window."
- title: Networks
  source: "GKE's documentation of VPC-native and private clusters"
  rules:
    - name: ip-range
      why: "The range is not a valid CIDR block, or is reserved."
      fix: "Write a block such as 10.4.0.0/14."
    - name: ip-range-size
      why: "The range is too small for the nodes and their pods, or has a size that GKE refuses."
      fix: "Widen it, or lower the pods per node."
    - name: ip-overlap
      why: "Two ranges overlap."
      fix: "Move one."
    - name: secondary-range
      why: "The secondary range is not declared, or is both named and given as a block."
      fix: "Name a range that the subnetwork has."
    - name: subnetwork
      why: "The subnetwork is in another region or network than the cluster."
      fix: "Use one in the cluster's."
    - name: private-cluster
      why: "The private cluster's settings contradict each other."
      fix: "Change them as the finding says."
- title: Versions
  source: "GKE's server config, else its published release schedule"
  rules:
    - name: version-form
      why: "This is not a version that GKE reads."
      fix: "Write it as \"1.36\", in quotes."
    - name: version-not-offered
      why: "The release channel does not offer this version."
      fix: "Choose one that it offers, or the channel that has it."
    - name: version-unsupported
      why: "The minor version is past all support."
      fix: "Choose a current one; kfgke versions lists them."
    - name: version-skew
      why: "Nodes may not be newer than the control plane, or too far behind it."
      fix: "Remove the pool's version, or bring the two together."
    - name: node-version
      why: "At creation, nodeVersion must equal minMasterVersion."
      fix: "Remove nodeVersion."
    - name: pool-version
      why: "A pinned pool version fights auto-upgrade."
      fix: "Remove it."
    - name: kubeflow-version
      why: "This Kubeflow release was not tested with this Kubernetes version."
      fix: "Choose a pair that was."
      source: "Kubeflow's release notes"
    - name: server-config-invalid
      why: "The file is not a GKE server config."
      fix: "Save one with kfgke versions --save."
      firm: true
- title: Plans
  source: "Config Connector's table of immutable fields, recordings of version 1.155, and server-side apply"
  rules:
    - name: immutable-field
      why: "The field cannot change on an existing object."
      fix: "Undo the edit, or rename a pool and apply with --prune. --recreate KIND/NAME deletes the object first."
      firm: true
    - name: no-effect
      why: "Config Connector accepts the edit, reports UpToDate, and changes nothing."
      fix: "Write what the finding says instead."
    - name: kept-live
      why: "The live value cannot change and no longer matters, so apply keeps it."
      fix: "Nothing needs doing."
    - name: version-jump
      why: "GKE upgrades a control plane one minor version at a time."
      fix: "Apply each minor version in turn."
      firm: true
    - name: adopts-existing
      why: "A cluster or pool of this name already runs, and Config Connector will take it over."
      fix: "Choose another name if you meant a new one."
    - name: field-conflict
      why: "Another manager, such as Flux, has set the field to another value."
      fix: "Change it there, or pass --force-conflicts."
      firm: true
    - name: inventory-conflict
      why: "The object was applied from another folder."
      fix: "Rename it, or pass that folder's --inventory."
      firm: true
    - name: inventory-elsewhere
      why: "An inventory of this name is in another namespace: after a change of project or namespace, its cluster still runs."
      fix: "Change it back, run kfgke delete --abandon, which leaves the cluster running, and change it again. For another environment, nothing needs doing."
    - name: inventory-id
      why: "kfgke cannot tell whose objects these are."
      fix: "Pass --inventory ID."
      firm: true
    - name: inventory-invalid
      why: "The stored inventory is damaged, or was written by a newer kfgke."
      fix: "Upgrade kfgke, or restore the ConfigMap."
      firm: true
    - name: write-refused
      why: "The API server or a webhook refuses the object."
      fix: "Change it as the message says."
      firm: true
    - name: delete-not-allowed
      why: "The deletion would lose what nobody asked to lose: a kind that is not known to be safe, or what others have in it."
      fix: "Put the object back. Only if it may be lost, pass --allow-delete KIND/NAME."
      firm: true
    - name: other-resource
      why: "The live object stands for another cloud resource than the source declares, as in a copied folder."
      fix: "Undo the edit, or give the copy its own names and inventory."
      firm: true
    - name: being-deleted
      why: "The object is being deleted already, so it can be neither kept nor abandoned."
      fix: "Find out who deleted it, and run the command again once it is gone."
      firm: true
    - name: state-unknown
      why: "The caller may not list what could live in the object or use it, so it is kept."
      fix: "Grant the Role that kfgke doctor prints."
      firm: true
    - name: parent-not-ready
      why: "Config Connector deletes nothing whose parent exists and is not ready."
      fix: "Mend the parent first."
      firm: true
    - name: owner-missing
      why: "Kubernetes deletes an object whose ownerReferences name only owners that do not exist."
      fix: "Remove ownerReferences, or write the owner's UID on this cluster."
      firm: true
    - name: broad-role
      why: "roles/owner and roles/editor reach nearly everything in a project."
      fix: "Grant the narrow roles that the member needs."
      source: "Google Cloud IAM's documentation"
    - name: nodes-go
      why: "A zone that is taken from a pool loses its nodes, with what runs on them."
      fix: "Move the work first, or keep the zone."
      source: "GKE's documentation"
    - name: pool-unproven
      why: "A pool that has nodes is pruned for one that starts with none, and may never get any."
      fix: "Apply without --prune, and prune once the new pool has had a node."
    - name: still-needed
      why: "Another object still uses this one, so it is kept; or, with --recreate, is without it for a while."
      fix: "Put it back, or remove the reference."
    - name: not-ours
      why: "delete removes only what this folder applied."
      fix: "Apply first to adopt it, or pass the right --inventory."
      firm: true
    - name: plan-invalid
      why: "The file is not a plan that this kfgke reads."
      fix: "Write one with kfgke diff --out."
      firm: true
    - name: plan-stale
      why: "The source or the cluster changed after the plan was made, or this is another cluster."
      fix: "Plan again, and review the new plan."
      firm: true
    - name: git-revision
      why: "The revision of --against cannot be read."
      fix: "Fetch it; in GitLab CI, set GIT_DEPTH to 0."
      firm: true
    - name: locked
      why: "Another run is writing the same inventory."
      fix: "Wait for it; the lock of a dead run expires by itself."
      firm: true
- title: The management cluster
  source: "Config Connector's installation guide, and recordings of version 1.155"
  rules:
    - name: kubeconfig
      why: "The kubeconfig is missing or cannot be used."
      fix: "Set KUBECONFIG, or pass --kubeconfig or --management-cluster."
      firm: true
    - name: context-missing
      why: "In namespaced mode, no controller serves a namespace without a ConfigConnectorContext."
      fix: "Add it, as the finding shows."
    - name: cluster-unavailable
      why: "The API server or one of its webhooks does not answer."
      fix: "Check the context, the login and the network."
      firm: true
    - name: permission-denied
      why: "The caller may not do what the command needs."
      fix: "Grant the Role that kfgke doctor prints."
    - name: crd-missing
      why: "The cluster does not know the kind: Config Connector is absent or too old."
      fix: "Install or upgrade Config Connector."
      firm: true
    - name: config-connector-version
      why: "The installed Config Connector is older than a setting needs."
      fix: "Upgrade it, or drop the setting."
    - name: namespace-missing
      why: "The namespace neither exists nor is in the source."
      fix: "Create it, or declare it."
    - name: actuation-paused
      why: "Config Connector is paused, so nothing would happen."
      fix: "Set actuationMode to Reconciling."
    - name: controller-down
      why: "Config Connector's controller, webhook or deletion defender is not running, or cannot be reached."
      fix: "Mend the pod, as its log says."
    - name: controller-fault
      why: "Config Connector reports a fault in its own set-up."
      fix: "Mend what its message names."
    - name: controller-silent
      why: "No controller has acted on the object, though nothing looks broken."
      fix: "Run kfgke doctor, and read the controller's log."
- title: Waiting
  source: "Recordings of Config Connector 1.155, and public reports of GKE's messages"
  firm: true
  rules:
    - name: dependency-missing
      why: "The object waits for one that neither exists nor is in the source."
      fix: "Correct the reference."
    - name: not-applied
      why: "The object is not on the cluster, differs from the source, or was last ready before its parent was created."
      fix: "Run kfgke apply."
    - name: object-deleted
      why: "The object was deleted while kfgke waited for it."
      fix: "Find out who deleted it, then apply again."
    - name: object-failed
      why: "Config Connector reports a failure that kfgke does not know."
      fix: "Act on the message, which is shown as it is."
    - name: timeout
      why: "Time ran out before the object was ready."
      fix: "Act on its last known cause, or run kfgke wait again."
    - name: gke-api-disabled
      why: "An API is off in the project."
      fix: "Enable it."
    - name: gke-busy
      why: "Another operation holds the cluster."
      fix: "Wait for it to end."
    - name: gke-capacity
      why: "The zone has none of these machines or GPUs free."
      fix: "Try later, or use other zones or machines."
    - name: gke-default-pool
      why: "The default pool is not as the cluster declares."
      fix: "Change the cluster as the finding says."
    - name: gke-immutable
      why: "The controller refuses an edit that the webhook let through."
      fix: "Undo the edit, or replace the object."
    - name: gke-ip-space
      why: "The network has run out of addresses."
      fix: "Widen the ranges, or lower the pods per node."
    - name: gke-machine
      why: "GKE refuses the machine, disk or GPU."
      fix: "Correct it, and replace the pool."
    - name: gke-node-registration
      why: "The nodes started, but could not join the cluster."
      fix: "Check the node account's roles, and the way to the control plane."
    - name: gke-not-found
      why: "Something that the object names does not exist in Google Cloud."
      fix: "Correct the name, project or location."
    - name: gke-org-policy
      why: "An organisation policy forbids the setting."
      fix: "Change the setting, or ask for an exception."
    - name: gke-permission
      why: "Config Connector's account lacks a permission."
      fix: "Grant the role that the message names."
    - name: gke-quota
      why: "A quota is used up."
      fix: "Ask for more, or shrink the pool."
    - name: gke-refused
      why: "Google Cloud refuses the request as invalid."
      fix: "Change the field that the message names."
    - name: gke-unavailable
      why: "Google's API is failing, or limits the rate."
      fix: "Run again later."
    - name: gke-unhealthy
      why: "Config Connector says ready, but the cluster or pool is in error or is not as declared."
      fix: "Act on GKE's message. kfgke diff --recreate shows what replacing the object would delete."
    - name: gke-version
      why: "GKE refuses the version."
      fix: "Choose one that kfgke versions lists."
- title: Workloads
  source: "Kubernetes' scheduling code, GKE's documentation of nodes, and the operators' APIs"
  rules:
    - name: workload-no-pool
      why: "No pool can run the role, so its pods stay pending."
      fix: "Change the pod, or add a pool that fits."
    - name: workload-too-large
      why: "At their maximum, the pools hold fewer pods than the job needs."
      fix: "Raise the maximum, or use fewer replicas."
    - name: workload-unreadable
      why: "No pod template was found, or it has a value of the wrong type."
      fix: "Correct the value."
    - name: workload-resource
      why: "Kubernetes refuses this resource's name or amount, or reads it as something else."
      fix: "Write it as the finding shows."
    - name: retired-api
      why: "No current cluster serves this API or form."
      fix: "Write today's form, which the finding gives."
    - name: retired-resource
      why: "No node offers this resource name any more."
      fix: "Write nvidia.com/gpu."
    - name: hostname-pin
      why: "GKE's nodes come and go under new names."
      fix: "Select a pool by its label."
    - name: lead-on-spot
      why: "The whole job ends when the node of its driver or master is taken."
      fix: "Let that role run on demand."
    - name: needs-webhook
      why: "These Spark fields reach the pod only through the operator's webhook."
      fix: "Test it with kfgke verify, or use a pod template."
    - name: job-labels
      why: "Labels of the pod template do not reach the Job, where monitoring joins on them."
      fix: "Repeat them in the Job's own metadata."
    - name: kind-not-served
      why: "The cluster does not know the kind; often its operator never started."
      fix: "Mend the end of the trail that the finding shows."
    - name: operator-down
      why: "The workload's operator is not running, so nothing makes or replaces its pods."
      fix: "Mend the end of the trail that the finding shows."
    - name: no-pods
      why: "The workload has no pod to compare with."
      fix: "Run verify while it runs."
    - name: pruned-field
      why: "The installed CRD lacks the field, so the server drops it."
      fix: "Correct the field, or upgrade the CRD."
    - name: declaration-dropped
      why: "The pods lack something that the workload declares."
      fix: "Upgrade the operator, or mend its webhook."
    - name: webhook-missing
      why: "The operator's mutating webhook is not registered."
      fix: "Turn it on."
    - name: webhook-selector
      why: "The webhook's selector leaves these pods out."
      fix: "Label the namespace or the pods, or widen the selector."
    - name: webhook-unreachable
      why: "The API server cannot reach the webhook."
      fix: "Mend its Service or its pod."
    - name: webhook-certificate
      why: "The webhook's CA bundle is empty, malformed or expired."
      fix: "Issue its certificate again."
    - name: webhook-inert
      why: "A dry-run pod came back unchanged; failurePolicy: Ignore hides a failing call."
      fix: "Set failurePolicy: Fail to see the error."
    - name: pod-pending
      why: "The scheduler cannot place a pod, or its container cannot start."
      fix: "Act on the scheduler's and the autoscaler's reasons."
- title: The run itself
  source: "kfgke's command line"
  firm: true
  rules:
    - name: usage
      why: "The call is not one that kfgke takes."
      fix: "See kfgke COMMAND --help."
    - name: not-confirmed
      why: "A change needs a yes."
      fix: "Answer at a terminal, or pass --yes."
    - name: interrupted
      why: "A signal ended the run."
      fix: "Run the command again."
    - name: file-exists
      why: "init overwrites nothing."
      fix: "Choose a new folder."
    - name: file-unwritable
      why: "A file could not be written, and was left as it was."
      fix: "Make room, or correct the permissions."
    - name: leftover-file
      why: "The output folder holds a rendered file that this source does not make, and a GitOps controller keeps applying it."
      fix: "Remove the file if its object should go."
    - name: google-credentials
      why: "The command needs Google credentials, and has none."
      fix: "Run gcloud auth application-default login."
    - name: google-refused
      why: "Google's API refused a read."
      fix: "Check the names and the caller's roles."
    - name: google-unavailable
      why: "Google's API does not answer."
      fix: "Check the network, and run again."
    - name: run-failed
      why: "Something failed that has no rule of its own."
      fix: "Act on the message."
