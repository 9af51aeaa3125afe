package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/kfgke/kfgke/test/sandbox"
)

const abandon = "  annotations:\n    cnrm.cloud.google.com/deletion-policy: abandon\n"

// renameObject gives the pool gpu's object a new name, and keeps its name in the cloud.
func (u *user) renameObject() {
	u.edit("gpu.yaml", "name: gpu", "name: new-gpu")
	u.edit("gpu.yaml", "spec:\n", "spec:\n  resourceID: gpu\n")
}

func TestWhatCouldNotBeCreatedAgainIsNotRecreated(t *testing.T) {
	u := newUser(t).manifests()
	u.add("cluster.yaml", "  minMasterVersion: \"1.27\"\n")
	u.run(0, "apply --yes --ignore version-not-offered")
	u.json(0, "apply --yes").finds("version-not-offered", "warning")
	u.run(1, "apply --yes --recreate ContainerCluster/kubeflow --allow-delete ContainerCluster/kubeflow").says("could not be created again")
	u.wantInCloud(true, kindCluster, "kubeflow")
}

func TestPruneSparesWhatTheSameRunRecreates(t *testing.T) {
	u := newUser(t).provisioned()
	u.renameObject()
	u.run(0, "apply --yes")
	u.run(0, "apply --yes --prune --recreate ContainerNodePool/new-gpu")
	u.wantInCloud(true, kindPool, "gpu")
}

func TestATwinIsFoundWhenOnlyTheNamespaceKnowsTheProject(t *testing.T) {
	u := newUser(t).withoutGoogle()
	u.kubectl("annotate namespace $PROJECT cnrm.cloud.google.com/project-id=$PROJECT-real")
	u.provisioned().renameObject()
	u.run(0, "apply --yes --prune").says("declares it too")
	u.project += "-real"
	u.wantInCloud(true, kindPool, "gpu")
}

func TestAnAbandonedClusterKeepsWhatItRunsOn(t *testing.T) {
	u := newUser(t)
	u.run(0, initLine+" --overlay keep-cluster")
	u.run(0, "apply c --yes")
	u.json(0, "apply c --yes --recreate ContainerCluster/kubeflow").finds("no-effect", "abandoned")
	u.run(0, "delete c --yes")
	for _, change := range box.Cloud.History(u.project) {
		if strings.HasPrefix(change, "delete") && (strings.Contains(change, "Container") || strings.Contains(change, "kubeflow-vm")) {
			t.Error(change)
		}
	}
}

func TestDeleteHonoursAnAbandonThatWasNotYetApplied(t *testing.T) {
	u := newUser(t).provisioned()
	u.edit("cluster.yaml", "  annotations:\n", abandon)
	u.run(0, "delete --yes")
	u.wantInCloud(true, kindCluster, "kubeflow")
	u.wantInCloud(true, kindPool, "main", "gpu")
}

func TestAnAccountThatIsNowExternalIsNotPruned(t *testing.T) {
	u := newUser(t)
	u.run(0, initLine)
	u.run(0, "apply c --yes")
	u.edit("c/kfgke.yaml", "  nodePools:", "  nodeServiceAccount: kubeflow-vm@$PROJECT.iam.gserviceaccount.com\n  nodePools:")
	u.edit("c/kfgke.yaml", "name: system", "name: system2")
	u.edit("c/kfgke.yaml", "name: gpu", "name: gpu2")
	u.json(0, "apply c --yes --prune").finds("still-needed", "kubectl label")
	if history := strings.Join(box.Cloud.History(u.project), "\n"); strings.Contains(history, "delete IAM") {
		t.Error(history)
	}
}

func TestAReleasedObjectIsNoLongerOurs(t *testing.T) {
	u := newUser(t).provisioned()
	u.kubectl("label -f gpu.yaml -f cluster.yaml kfgke.dev/inventory-")
	u.remove("gpu.yaml")
	u.json(1, "delete --yes").finds("not-ours", "ContainerCluster")
	u.json(0, "apply --yes --prune").plans()
	u.wantInCloud(true, kindPool, "main", "gpu")
}

func TestAChangeOfProjectDoesNotSilentlyLeaveAClusterBehind(t *testing.T) {
	u := newUser(t)
	u.run(0, "init moving --project $PROJECT --location us-central1-a")
	u.run(0, "apply moving --yes")
	u.edit("moving/kfgke.yaml", "project: "+u.project, "project: "+u.otherProject().project)
	u.json(0, "diff moving").finds("inventory-elsewhere", u.project)
}

func TestTheCureForAKeptNodeConfigIsApplied(t *testing.T) {
	u := newUser(t).manifests()
	u.add("cluster.yaml", "  nodeConfig: {machineType: e2-small}\n")
	u.run(0, "apply --yes")
	u.edit("cluster.yaml", "  annotations:\n", "  annotations:\n    cnrm.cloud.google.com/remove-default-node-pool-allow-node-config: \"true\"\n")
	u.json(0, "apply --yes").plans("update kubeflow")
}

func TestWaitSeesAShorterListAndRemembersAFailedCreate(t *testing.T) {
	u := newUser(t).manifests().withoutGoogle()
	u.add("main.yaml", "    taint: [{key: a, value: b, effect: PREFER_NO_SCHEDULE}]\n")
	u.misbehave(sandbox.Trouble{Kind: kindPool, Name: "gpu", Call: "create", Message: errorState, Leaves: true})
	u.run(0, "apply --yes --no-wait")
	u.run(3, "wait")
	u.kubectl("delete events --all")
	u.run(3, "status gpu.yaml")
	u.edit("main.yaml", "[{key: a, value: b, effect: PREFER_NO_SCHEDULE}]", "[]")
	u.run(4, "status main.yaml").says("differs from the source at spec.nodeConfig.taint")
}

func TestARefusedWriteIsExit1OnlyIfNothingChanged(t *testing.T) {
	u := newUser(t).manifests()
	for resource, code := range map[string]int{"containerclusters": 1, "containernodepools": 3} {
		u.throughProxy(func(w http.ResponseWriter, r *http.Request, server http.Handler) {
			if r.Method == http.MethodPatch && !r.URL.Query().Has("dryRun") && strings.Contains(r.URL.Path, resource) {
				http.Error(w, "a policy says no", http.StatusBadRequest)
				return
			}
			server.ServeHTTP(w, r)
		}).json(code, "apply --yes").finds("write-refused")
		u.run(0, "delete --yes")
	}
}

func TestDeletingACopiedFolderSparesTheOriginal(t *testing.T) {
	u := newUser(t)
	u.run(0, initLine)
	u.run(0, "apply c --yes")
	u.shell("cp -r c copy")
	u.edit("copy/kfgke.yaml", "name: kubeflow", "name: staging")
	u.run(0, "apply copy --yes")
	u.unchangedBy(func() {
		u.json(1, "delete copy --yes").finds("delete-not-allowed", "--allow-delete ContainerCluster/kubeflow")
		for _, line := range []string{"apply c/base --yes --prune", "delete c/base/cluster.yaml --yes"} {
			u.json(1, line).finds("usage", "generated base of c")
		}
	})
}

func TestDeletingOneFileSparesWhatTheRestNeeds(t *testing.T) {
	u := newUser(t).provisioned()
	u.json(1, "delete cluster.yaml --yes").finds("delete-not-allowed", "still needs ContainerCluster/kubeflow")
	u.wantInCloud(true, kindCluster, "kubeflow")
}
