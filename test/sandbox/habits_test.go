package sandbox_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/kfgke/kfgke/test/kit"
	"github.com/kfgke/kfgke/test/sandbox"
)

const (
	cluster = "ContainerCluster/main"
	pool    = "ContainerNodePool/gpu"

	clusterBody = "spec: {location: us-central1-a, initialNodeCount: 1}"
	poolBody    = "spec: {location: us-central1-a, clusterRef: {name: main}, nodeConfig: {taint: []}}"
	abandon     = "metadata: {annotations: {cnrm.cloud.google.com/deletion-policy: abandon}}"
	wake        = "metadata: {labels: {example.com/wake: now}}"
	taint       = "spec: {nodeConfig: {taint: [{key: team, value: ml, effect: NO_SCHEDULE}], labels: {a: b}}}"
	noTaint     = "spec: {nodeConfig: {taint: [], labels: null}}"

	// settled is several of the controller's retries: what has not happened by then is not under way.
	settled = 700 * time.Millisecond
)

func withPool(t *testing.T) *project {
	p := newProject(t)
	p.create(cluster, clusterBody)
	p.create(pool, poolBody)
	return p
}

func (p *project) pool() (sandbox.Resource, bool) {
	id := p.id(pool)
	id.Cluster = "main"
	return p.Cloud.Find(id)
}

func (p *project) taints() []string {
	found, _ := p.pool()
	return found.Taints()
}

func TestAChildIsNotDeletedUnderAnUnreadyParent(t *testing.T) {
	p := withPool(t)
	p.create("ContainerNodePool/kept", abandon+"\n"+poolBody)
	p.Cloud.Misbehave(p.name, sandbox.Trouble{Kind: "ContainerCluster", Call: "read", Message: "Error 403"})
	p.patch(cluster, wake)
	p.reaches(cluster, "UpdateFailed")
	p.delete(pool)
	p.reaches(pool, "DependencyNotReady")
	p.delete("ContainerNodePool/kept")
	p.reaches("ContainerNodePool/kept", "gone")

	p.patch(cluster, abandon)
	p.delete(cluster)
	p.reaches(pool, "gone")
	p.want("gone from the cloud", p.Cloud.Gone(p.name), "[]")
}

func TestAPoolGoesWithItsClusterAndStaysReadyUntilWoken(t *testing.T) {
	p := withPool(t)
	before := p.field(pool, "status")
	p.delete(cluster)
	p.reaches(cluster, "gone")
	p.create(cluster, clusterBody)
	p.want("gone", p.Cloud.Gone(p.name), "[P/ContainerCluster/main P/ContainerNodePool/main/gpu]")
	p.want("resources", p.Cloud.Resources(p.name), "[P/ContainerCluster/main]")
	p.want("status", p.field(pool, "status"), before)
	p.patch(pool, wake)
	p.eventually("the pool is back", func() bool { _, exists := p.pool(); return exists })
}

func TestAReconcileWithNothingToDoChangesNoStatus(t *testing.T) {
	p := withPool(t)
	before := p.field(pool, "status")
	p.patch(pool, wake)
	time.Sleep(time.Second + settled)
	p.want("status", p.field(pool, "status"), before)
	p.want("history", p.Cloud.History(p.name), "[create ContainerCluster/main create ContainerNodePool/gpu]")
}

func TestDatabasesAndUsersGoWithTheirInstance(t *testing.T) {
	p := newProject(t)
	p.create("SQLInstance/db", "spec: {settings: {tier: small}}")
	p.create("SQLDatabase/runs", "spec: {instanceRef: {name: db}}")
	p.create("SQLUser/root", "spec: {instanceRef: {external: db}}")
	p.create("SQLUser/other", "spec: {instanceRef: {external: elsewhere}}")
	p.delete("SQLInstance/db")
	p.reaches("SQLInstance/db", "gone")
	p.want("gone", p.Cloud.Gone(p.name), "[P/SQLDatabase/db/runs P/SQLInstance/db P/SQLUser/db/root]")
	p.want("reason", p.reason("SQLDatabase/runs"), "UpToDate")
}

func TestADatabaseCannotMoveToAnotherInstance(t *testing.T) {
	p := newProject(t)
	p.create("SQLDatabase/runs", "spec: {instanceRef: {external: db}}")
	err := p.tryPatch("SQLDatabase/runs", "spec: {instanceRef: {external: other}}")
	if err == nil || !strings.Contains(err.Error(), "immutable field(s): [instanceRef]") {
		t.Errorf("got %v, want the webhook's refusal", err)
	}
}

func TestAGrantIsItsResourceRoleAndMember(t *testing.T) {
	for _, goes := range []string{"IAMPolicyMember/by-address", "StorageBucket/data", "IAMServiceAccount/reader"} {
		t.Run(goes, func(t *testing.T) {
			p := newProject(t)
			p.create("StorageBucket/data", "spec: {}")
			p.create("IAMServiceAccount/reader", "spec: {}")
			p.create("IAMPolicyMember/by-name", `spec: {role: roles/viewer,
  memberFrom: {serviceAccountRef: {name: reader}}, resourceRef: {kind: StorageBucket, name: data}}`)
			p.create("IAMPolicyMember/by-address", `spec: {role: roles/viewer,
  member: "serviceAccount:reader@$PROJECT.iam.gserviceaccount.com",
  resourceRef: {kind: StorageBucket, external: data}}`)
			member := "serviceAccount:reader@" + p.name + ".iam.gserviceaccount.com"
			grant := sandbox.GrantID(p.id("StorageBucket/data"), "roles/viewer", member)
			_, exists := p.Cloud.Find(grant)
			p.want("the grant exists", exists, "true")
			p.want("calls", p.Cloud.History(p.name)[2:], "[create IAMPolicyMember/by-name]")

			p.delete(goes)
			p.reaches(goes, "gone")
			_, exists = p.Cloud.Find(grant)
			p.want("the grant exists", exists, "false")
			p.want("reason", p.reason("IAMPolicyMember/by-name"), "UpToDate")
		})
	}
}

func TestMergeStripsAnEmptyListOfTaints(t *testing.T) {
	p := withPool(t)
	const merged = "ContainerNodePool/merged"
	p.create(merged, "metadata: {annotations: {cnrm.cloud.google.com/state-into-spec: merge}}\n"+poolBody)
	p.want("merged", p.field(merged, "spec.nodeConfig.taint"), "<nil>")
	p.want("not merged", p.field(pool, "spec.nodeConfig.taint"), "[]")
}

func TestAnObservedTaintCanBeRemoved(t *testing.T) {
	p := withPool(t)
	p.patch(pool, taint)
	p.reaches(pool, "UpToDate")
	p.want("observed", p.field(pool, "status.observedState.nodeConfig.taint"),
		"[map[effect:NO_SCHEDULE key:team value:ml]]")
	p.patch(pool, "spec: {nodeConfig: {taint: null}}")
	p.reaches(pool, "UpToDate")
	p.want("with no list", p.taints(), "[team]")
	p.patch(pool, noTaint)
	p.reaches(pool, "UpToDate")
	p.want("with an empty list", p.taints(), "[]")
}

func TestATaintFromAFailedUpdateStays(t *testing.T) {
	p := withPool(t)
	p.Cloud.Misbehave(p.name, sandbox.Trouble{
		Kind: "ContainerNodePool", Call: "update", Message: "Error 400", Takes: []string{"nodeConfig.taint"},
	})
	p.patch(pool, taint)
	p.reaches(pool, "UpdateFailed")
	p.want("observed", p.field(pool, "status.observedState.nodeConfig"), "<nil>")
	p.patch(pool, noTaint)
	p.reaches(pool, "UpToDate")
	p.want("taints", p.taints(), "[team]")

	address := p.Cloud.URL() + "/v1/projects/" + p.name + "/locations/us-central1-a/clusters/main/nodePools/gpu"
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	kit.Must(t, err)
	request.Header.Set("Authorization", "Bearer "+p.Cloud.Token)
	response, err := http.DefaultClient.Do(request)
	kit.Must(t, err)
	defer func() { _ = response.Body.Close() }()
	if body, _ := io.ReadAll(response.Body); !strings.Contains(string(body), "NO_SCHEDULE") {
		t.Errorf("GKE shows no taint: %s", body)
	}
}

func TestNothingIsDeletedWhileTheDefenderIsStopped(t *testing.T) {
	p := withPool(t)
	before := p.field(pool, "status")
	p.Controller.StopDefender(p.name, true)
	p.delete(pool)
	time.Sleep(settled)
	p.want("status", p.field(pool, "status"), before)
	p.want("finalizers", len(p.get(pool).GetFinalizers()), "2")
	p.Controller.StopDefender(p.name, false)
	p.reaches(pool, "gone")
	p.want("gone", p.Cloud.Gone(p.name), "[P/ContainerNodePool/main/gpu]")
}
