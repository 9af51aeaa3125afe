package e2e

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/kfgke/kfgke/internal/engine/tree"
	"github.com/kfgke/kfgke/test/sandbox"
)

const (
	kindCluster = "ContainerCluster"
	kindPool    = "ContainerNodePool"
	initLine    = "init c --project $PROJECT --location us-central1-a --gpu nvidia-l4 --spot"

	quotaError   = `googleapi: Error 403: Insufficient regional quota to satisfy request: resource "CPUS": request requires '32.0' and is short '8.0'.`
	machineError = `error creating NodePool: googleapi: Error 400: Accelerator type "nvidia-l4" does not exist in zone us-central1-a., badRequest`
	errorState   = `NodePool gpu was created in the error state "ERROR"`
)

const clusterYAML = `apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata:
  name: kubeflow
  namespace: $PROJECT
  annotations:
    cnrm.cloud.google.com/remove-default-node-pool: "true"
spec:
  location: us-central1-a
  initialNodeCount: 1
`

func poolYAML(name string) string {
	return fmt.Sprintf(`apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: %s
  namespace: $PROJECT
spec:
  location: us-central1-a
  clusterRef:
    name: kubeflow
  initialNodeCount: 1
  autoscaling:
    minNodeCount: 1
    maxNodeCount: 4
  nodeConfig:
    machineType: n1-standard-8
`, name)
}

// A bucket's name is global, so without its resourceID the tests would all declare one bucket.
const bucketYAML = `apiVersion: storage.cnrm.cloud.google.com/v1beta1
kind: StorageBucket
metadata: {name: artifacts, namespace: $PROJECT}
spec: {location: us-central1, resourceID: artifacts-$PROJECT}
`

func sameObjects(a, b []tree.Tree) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(one tree.Tree) bool {
		return !slices.ContainsFunc(b, func(other tree.Tree) bool { return reflect.DeepEqual(one, other) })
	})
}

// manifests writes a plain folder: a cluster, and the pools main and gpu.
func (u *user) manifests() *user {
	u.write("cluster.yaml", clusterYAML)
	u.write("main.yaml", poolYAML("main"))
	u.write("gpu.yaml", poolYAML("gpu"))
	return u
}

func (u *user) provisioned() *user {
	u.Helper()
	u.manifests().run(0, "apply --yes")
	return u
}

func (u *user) misbehave(troubles ...sandbox.Trouble) { box.Cloud.Misbehave(u.project, troubles...) }

func (u *user) cloudID(kind, name string) sandbox.ID {
	id := sandbox.ID{Project: u.project, Kind: kind, Name: name}
	if kind == kindPool {
		id.Cluster = "kubeflow"
	}
	return id
}

func (u *user) wantInCloud(want bool, kind string, names ...string) {
	u.Helper()
	for _, name := range names {
		if _, exists := box.Cloud.Find(u.cloudID(kind, name)); exists != want {
			u.Errorf("%s/%s exists: %v, after %q", kind, name, exists, box.Cloud.History(u.project))
		}
	}
}

// wantOrder wants the cloud to have seen these changes in this order, among others.
func (u *user) wantOrder(changes ...string) {
	u.Helper()
	history := box.Cloud.History(u.project)
	rest := history
	for _, change := range changes {
		i := slices.IndexFunc(rest, func(seen string) bool { return strings.HasPrefix(seen, change) })
		if i < 0 {
			u.Fatalf("want %q in order, got %q", changes, history)
		}
		rest = rest[i+1:]
	}
}

// versions changes whenever any object is written.
func (u *user) versions() string {
	return u.kubectl("get containerclusters,containernodepools,iamserviceaccounts,iampolicymembers,services.serviceusage.cnrm.cloud.google.com,configmaps,leases " +
		`-o 'jsonpath={range .items[*]}{.metadata.name}={.metadata.resourceVersion} {end}'`)
}

// unchangedBy wants nothing in the cluster to be written.
func (u *user) unchangedBy(do func()) {
	u.Helper()
	before := u.versions()
	if do(); u.versions() != before {
		u.Errorf("the cluster changed:\n%s\n%s", before, u.versions())
	}
}
