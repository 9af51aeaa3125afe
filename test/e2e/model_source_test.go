package e2e

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
)

// The model's other kinds.
const (
	modelAccount  = "IAMServiceAccount"
	modelGrant    = "IAMPolicyMember"
	modelNetwork  = "ComputeNetwork"
	modelAddress  = "ComputeAddress"
	modelInstance = "SQLInstance"
	modelDatabase = "SQLDatabase"
	modelBucket   = "StorageBucket"

	accountSuffix = "@$PROJECT.iam.gserviceaccount.com"
)

// modelKind is what the generator knows of a kind.
type modelKind struct {
	kind, group, stem string
	// parent is the kind that an object must refer to, and uses the one that it may.
	parent, uses string
	// spec has $SIZE, which can be edited, and $SHAPE, which cannot. Each is one of two values.
	spec          string
	sizes, shapes [2]string
}

// modelKinds has each kind after those that it refers to.
var modelKinds = []modelKind{
	{
		kind: modelNetwork, group: "compute", stem: "network", spec: "routingMode: $SIZE, description: $SHAPE",
		sizes: [2]string{"REGIONAL", "GLOBAL"}, shapes: [2]string{"one", "two"},
	},
	{kind: modelAccount, group: "iam", stem: "account", spec: "displayName: $SIZE", sizes: [2]string{"one", "two"}},
	{
		kind: modelBucket, group: "storage", stem: "$PROJECT-bucket", spec: "storageClass: $SIZE, location: $SHAPE",
		sizes: [2]string{"STANDARD", "NEARLINE"}, shapes: [2]string{"us-central1", "us-east1"},
	},
	{
		kind: modelInstance, group: "sql", stem: "instance",
		spec:  "databaseVersion: MYSQL_8_0, settings: {tier: $SIZE}, region: $SHAPE",
		sizes: [2]string{"db-n1-standard-1", "db-n1-standard-2"}, shapes: [2]string{"us-central1", "us-east1"},
	},
	{
		kind: kindCluster, group: "container", stem: "cluster", uses: modelNetwork,
		spec:  "location: $ZONE, initialNodeCount: 1, verticalPodAutoscaling: {enabled: $SIZE}, description: $SHAPE",
		sizes: [2]string{"false", "true"}, shapes: [2]string{"one", "two"},
	},
	{
		kind: kindPool, group: "container", stem: "pool", parent: kindCluster, uses: modelAccount,
		spec: "location: $ZONE, initialNodeCount: 1, autoscaling: {minNodeCount: 1, maxNodeCount: $SIZE}, " +
			"nodeConfig: {machineType: $SHAPE$ACCOUNT}",
		sizes: [2]string{"4", "8"}, shapes: [2]string{"n1-standard-8", "n1-standard-4"},
	},
	{
		kind: modelAddress, group: "compute", stem: "address", uses: modelNetwork,
		spec:   "location: global, addressType: INTERNAL, purpose: VPC_PEERING, prefixLength: $SHAPE",
		shapes: [2]string{"16", "20"},
	},
	{
		kind: modelDatabase, group: "sql", stem: "database", parent: modelInstance, spec: "charset: $SIZE",
		sizes: [2]string{"utf8", "utf8mb4"},
	},
	{
		kind: modelGrant, group: "iam", stem: "grant", parent: modelAccount, uses: modelBucket, spec: "role: $SHAPE",
		shapes: [2]string{"roles/storage.objectViewer", "roles/storage.objectAdmin"},
	},
}

func modelKindOf(kind string) modelKind {
	return modelKinds[slices.IndexFunc(modelKinds, func(k modelKind) bool { return k.kind == kind })]
}

// objectKey addresses an object.
type objectKey struct{ kind, namespace, name string }

// String spells the key as a plan does.
func (k objectKey) String() string { return path.Join(k.kind, k.namespace, k.name) }

// modelLink is a reference in a manifest. The zero value is none.
type modelLink struct {
	to objectKey
	// external refers to the resource, and not to its object.
	external        bool
	cloudName, zone string
}

func (l modelLink) yaml(from string) string {
	switch {
	case l.external:
		return fmt.Sprintf("external: %q", map[string]string{
			kindCluster:  "projects/$PROJECT/locations/" + l.zone + "/clusters/",
			modelNetwork: "projects/$PROJECT/global/networks/",
		}[l.to.kind]+l.address())
	case l.to.namespace != from:
		return "name: " + l.to.name + ", namespace: " + l.to.namespace
	}
	return "name: " + l.to.name
}

func (l modelLink) address() string {
	if l.to.kind == modelAccount {
		return l.cloudName + accountSuffix
	}
	return l.cloudName
}

// modelObject is one manifest.
type modelObject struct {
	objectKey
	resourceID, zone string
	size, shape      int
	abandon          bool
	parent, uses     modelLink
}

func (o modelObject) cloudName() string { return cmp.Or(o.resourceID, o.name) }

func (o modelObject) link(external bool) modelLink {
	return modelLink{to: o.objectKey, external: external, cloudName: o.cloudName(), zone: o.zone}
}

func (o modelObject) file() string { return o.namespace + "." + o.name + ".yaml" }

func (o modelObject) spec() string {
	kind, account := modelKindOf(o.kind), ""
	fields := []string{kind.spec}
	if o.resourceID != "" && o.kind != modelGrant {
		fields = append(fields, "resourceID: "+o.resourceID)
	}
	switch o.parent.to.kind {
	case kindCluster:
		fields = append(fields, "clusterRef: {"+o.parent.yaml(o.namespace)+"}")
	case modelInstance:
		fields = append(fields, "instanceRef: {"+o.parent.yaml(o.namespace)+"}")
	case modelAccount:
		fields = append(fields, o.grantFields()...)
	}
	switch o.uses.to.kind {
	case modelNetwork:
		fields = append(fields, "networkRef: {"+o.uses.yaml(o.namespace)+"}")
	case modelAccount:
		account = ", serviceAccountRef: {" + o.uses.yaml(o.namespace) + "}"
	}
	values := strings.NewReplacer(
		"$SIZE", kind.sizes[o.size], "$SHAPE", kind.shapes[o.shape], "$ZONE", o.zone, "$ACCOUNT", account)
	return "{" + values.Replace(strings.Join(fields, ", ")) + "}"
}

func (o modelObject) grantFields() []string {
	member := "memberFrom: {serviceAccountRef: {" + o.parent.yaml(o.namespace) + "}}"
	if o.parent.external {
		member = `member: "serviceAccount:` + o.parent.address() + `"`
	}
	on := "kind: Project, external: projects/$PROJECT"
	if o.uses.to.kind == modelBucket {
		on = "kind: StorageBucket, " + o.uses.yaml(o.namespace)
	}
	return []string{member, "resourceRef: {" + on + "}"}
}

// yaml leaves the project to the namespace, unless told to state it.
func (o modelObject) yaml(statesProject bool) string {
	var annotations []string
	// The stand-in finds a grant's external bucket by this annotation alone.
	if statesProject || o.kind == modelGrant {
		annotations = append(annotations, "cnrm.cloud.google.com/project-id: $PROJECT")
	}
	if o.abandon {
		annotations = append(annotations, "cnrm.cloud.google.com/deletion-policy: abandon")
	}
	if o.kind == kindCluster {
		annotations = append(annotations, `cnrm.cloud.google.com/remove-default-node-pool: "true"`)
	}
	return fmt.Sprintf("apiVersion: %s.cnrm.cloud.google.com/v1beta1\nkind: %s\n"+
		"metadata: {name: %s, namespace: %s, annotations: {%s}}\nspec: %s\n",
		modelKindOf(o.kind).group, o.kind, o.name, o.namespace, strings.Join(annotations, ", "), o.spec())
}

// describe gives the manifest one line of the step log.
func (o modelObject) describe() string {
	if o.abandon {
		return o.String() + " (abandon) " + o.spec()
	}
	return o.String() + " " + o.spec()
}

// modelFolder is a plain folder, with a file for each object.
type modelFolder struct {
	dir, namespace, inventory string
	objects                   []modelObject
	// applied is what the folder held at its last green apply.
	applied []modelObject
}

func (f *modelFolder) owner() string { return f.namespace + "/" + f.inventory }

func (f *modelFolder) find(key objectKey) (modelObject, bool) {
	i := slices.IndexFunc(f.objects, func(o modelObject) bool { return o.objectKey == key })
	if i < 0 {
		return modelObject{}, false
	}
	return f.objects[i], true
}

// repoint turns each reference to an object to its successor. A pool is where its cluster is.
func (f *modelFolder) repoint(old objectKey, successor modelObject) {
	for i := range f.objects {
		o := &f.objects[i]
		if o.parent.to == old {
			o.parent, o.zone = successor.link(o.parent.external), successor.zone
		}
		if o.uses.to == old {
			o.uses = successor.link(o.uses.external)
		}
	}
}
