package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kfgke/kfgke/test/kit"
)

// Each folder of testdata/releases holds what one release wrote and printed. The files are never edited.
// To add a release, name its binary in KFGKE_BINARY and its folder in KFGKE_FREEZE, and run TestFreezeARelease.

const frozenConfig = `    - {name: cpu, machineType: e2-standard-4, maxNodes: 2, labels: {team: ml}}
  ingressAddress: true
  pipelines: {bucket: {}, database: {}}
`

const frozenJob = `apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: train, image: train, resources: {limits: {nvidia.com/gpu: 1}}}]
`

// The frozen folder's project. A saved plan names it, so no test may have another.
const frozenProject = "frozen-project"

const frozenKinds = "containerclusters,containernodepools,iamserviceaccounts,iampolicymembers,computeaddresses," +
	"services.serviceusage.cnrm.cloud.google.com,storagebuckets,sqlinstances,sqlusers"

// call is one command of a release, with what it answered.
type call struct {
	Line     string          `json:"line"`
	ExitCode int             `json:"exitCode"`
	Document json.RawMessage `json:"document"`
}

var frozenCalls = []string{
	"version", "explain ref-name-is-email", "explain no-such-rule", "versions c", "no-such-command",
	"init d --project $PROJECT --location us-central1-a", "generate c --check", "render c",
	"check c --workloads job.yaml", "check pool.yaml", "check pool.yaml --fix", "doctor c",
	"diff c --exit-code", "status c", "apply c", "apply c --yes", "diff c --exit-code", "wait c", "status c",
	"diff c --recreate ContainerCluster/kubeflow", "verify job.yaml", "credentials c --kubeconfig .kube",
	"delete c --dry-run", "delete c --yes --delete-storage",
}

// frozenUser has the frozen project to itself, and leaves it empty.
func frozenUser(t *testing.T) *user {
	u := soleUser(t)
	u.project = frozenProject
	u.create("{apiVersion: v1, kind: Namespace, metadata: {name: $PROJECT}}")
	u.create("{apiVersion: v1, kind: Secret, metadata: {name: kubeflow-kfp-db}, stringData: {password: x}}")
	u.afterwards("delete -n " + frozenProject + " --all " + frozenKinds + ",configmaps")
	u.write("job.yaml", frozenJob)
	u.write("pool.yaml", poolYAML("gpu")+"    serviceAccountRef: {name: vm@$PROJECT.iam.gserviceaccount.com}\n")
	return u
}

func TestFreezeARelease(t *testing.T) {
	name := os.Getenv("KFGKE_FREEZE")
	if name == "" {
		t.Skip("KFGKE_FREEZE names no release")
	}
	dir := filepath.Join("testdata", "releases", name)
	kit.Must(t, os.MkdirAll(filepath.Dir(dir), 0o755))
	kit.Must(t, os.Mkdir(dir, 0o755))
	freeze := func(file, text string) { kit.Write(t, filepath.Join(dir, file), text) }

	u := frozenUser(t)
	u.run(0, initLine)
	u.add("c/kfgke.yaml", frozenConfig)
	u.run(0, "generate c")
	kit.Must(t, os.CopyFS(filepath.Join(dir, "c"), os.DirFS(u.path("c"))))
	u.run(0, "diff c --prune --out plan.json")
	freeze("plan.json", u.read("plan.json"))

	var calls []call
	for _, line := range frozenCalls {
		p := u.start(line + " -o json")
		_ = p.command.Wait()
		calls = append(calls, call{line, p.command.ProcessState.ExitCode(), []byte(p.stdout.String())})
	}
	data, err := json.MarshalIndent(calls, "", " ")
	kit.Must(t, err)
	freeze("calls.json", string(data)+"\n")

	u.run(0, "apply c --yes")
	u.run(0, "diff c --out plan.json")
	freeze("applied-plan.json", u.read("plan.json"))
	freeze("objects.json", u.kubectl("get -o json "+frozenKinds))
	freeze("inventory.json", u.kubectl("get -o json configmap kfgke-inventory-kubeflow"))
}

// eachRelease runs a test with a copy of each release's folder.
func eachRelease(t *testing.T, test func(u *user)) {
	dirs, _ := filepath.Glob(filepath.Join("testdata", "releases", "*"))
	if len(dirs) == 0 {
		t.Fatal("no release is frozen")
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			u := frozenUser(t)
			kit.Must(t, os.CopyFS(u.dir, os.DirFS(dir)))
			test(u)
		})
	}
}

func decoded[T any](u *user, text string) (value T) {
	kit.Must(u, json.Unmarshal([]byte(text), &value))
	return value
}

func TestEachReleasesCallsGetTheSameAnswers(t *testing.T) {
	eachRelease(t, func(u *user) {
		for _, frozen := range decoded[[]call](u, u.read("calls.json")) {
			today := u.json(frozen.ExitCode, frozen.Line).stdout.String()
			if lost := firstLost("", decoded[any](u, string(frozen.Document)), decoded[any](u, today)); lost != "" {
				u.Errorf("%s: %s", frozen.Line, lost)
			}
		}
	})
}

// prose are the keys whose values are for people, or change with the date. They must only stay.
var prose = strings.Fields("message fix detail note reason result source version asOf ageDays")

// firstLost names something of an old document that a new one lacks. The new one may hold more.
func firstLost(path string, old, today any) string {
	switch old := old.(type) {
	case map[string]any:
		fields, _ := today.(map[string]any)
		for key, value := range old {
			if _, stays := fields[key]; !stays {
				return path + "." + key + " is gone"
			}
			if lost := firstLost(path+"."+key, value, fields[key]); lost != "" && !slices.Contains(prose, key) {
				return lost
			}
		}
	case []any:
		items, _ := today.([]any)
		for _, item := range old {
			if !slices.ContainsFunc(items, func(other any) bool { return firstLost(path, item, other) == "" }) {
				return fmt.Sprintf("%s lacks %v", path, item)
			}
		}
	default:
		if !reflect.DeepEqual(old, today) {
			return fmt.Sprintf("%s was %v, and is %v", path, old, today)
		}
	}
	return ""
}

func TestEachReleasesSavedPlanIsApplied(t *testing.T) {
	eachRelease(t, func(u *user) {
		u.edit("c/kfgke.yaml", "maxNodes: 8", "maxNodes: 9")
		u.json(1, "apply c --yes --plan plan.json").finds("plan-stale")
		u.edit("c/kfgke.yaml", "maxNodes: 9", "maxNodes: 8")
		u.run(0, "apply c --yes --plan plan.json")
		u.wantInCloud(true, kindPool, "system", "gpu", "cpu")
	})
}

// restore puts a release's objects and inventory on the cluster. The server gives out new UIDs.
func (u *user) restore() {
	inventory := u.read("inventory.json")
	for _, old := range decoded[unstructured.UnstructuredList](u, u.read("objects.json")).Items {
		object := old.DeepCopy()
		for _, key := range []string{"uid", "resourceVersion", "finalizers"} {
			unstructured.RemoveNestedField(object.Object, "metadata", key)
		}
		// The webhook and the controller wrote these, and do so again.
		for _, key := range []string{"management-conflict-prevention-policy", "state-into-spec"} {
			unstructured.RemoveNestedField(object.Object, "metadata", "annotations", "cnrm.cloud.google.com/"+key)
		}
		objects := box.Dynamic.Resource(box.Controller.Resource(object.GetKind())).Namespace(u.project)
		restored, err := objects.Apply(u.Context(), object.GetName(), object, metav1.ApplyOptions{FieldManager: "kfgke"})
		kit.Must(u, err)
		inventory = strings.ReplaceAll(inventory, string(old.GetUID()), string(restored.GetUID()))
	}
	u.write("inventory.json", inventory)
	u.kubectl("create -f inventory.json")
	u.kubectl("wait --for condition=Ready --all " + frozenKinds)
}

func TestEachReleasesInventoryOpensWhole(t *testing.T) {
	eachRelease(t, func(u *user) {
		u.restore()
		u.unchangedBy(func() { u.json(0, "apply c --yes --prune").plans() })
		u.edit("c/kfgke.yaml", "name: cpu", "name: cpu2")
		u.json(0, "apply c --yes --prune").plans("create kubeflow-cpu2", "delete kubeflow-cpu")
		u.run(0, "delete c --yes --delete-storage")
		if left := u.versions(); left != "" {
			u.Errorf("left behind: %s", left)
		}
	})
}
