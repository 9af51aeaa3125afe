package gate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kfgke/kfgke/internal/driver/k8s"
	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/engine/gate"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/test/kit"
)

var drivers = engine.Drivers{kcc.Driver{}, k8s.Driver{}}

// object writes one of Config Connector's objects, given as GROUP/KIND.
func object(kind, name, metadata, spec string) string {
	group, kind, _ := strings.Cut(kind, "/")
	const form = "---\n{apiVersion: %s.cnrm.cloud.google.com/v1beta1, kind: %s, " +
		"metadata: {name: %s, namespace: p, %s}, spec: {%s}}\n"
	return fmt.Sprintf(form, group, kind, name, metadata, spec)
}

const (
	keep        = "annotations: {cnrm.cloud.google.com/deletion-policy: abandon}"
	terminating = "deletionTimestamp: '2026-01-01T00:00:00Z'"
	inCluster   = "location: z, clusterRef: {name: cluster}, "
)

var (
	cluster     = object("container/ContainerCluster", "cluster", "", "location: z")
	keptCluster = object("container/ContainerCluster", "cluster", keep, "location: z")
	pool        = object("container/ContainerNodePool", "pool", "",
		inCluster+"nodeConfig: {serviceAccountRef: {name: account}}")
	account = object("iam/IAMServiceAccount", "account", "", "")
	bucket  = object("storage/StorageBucket", "bucket", "", "")
	newKind = object("future/Vault", "vault", "", "")
)

// scene is a cluster, and what one run wants gone from it.
type scene struct {
	live   string
	reason gate.Reason
	gate.Intent
	// want holds NAME=OUTCOME for each object that is to go, with the rule for a refusal.
	want string
}

var scenes = map[string]scene{
	"a safe kind":     {live: cluster + pool, want: "pool=destroy"},
	"storage":         {live: bucket, want: "bucket=delete-not-allowed"},
	"an unknown kind": {live: newKind, want: "vault=delete-not-allowed"},
	"named storage": {
		live: bucket, Intent: gate.Intent{AllowDelete: []string{"StorageBucket/bucket"}}, want: "bucket=destroy",
	},
	"a twin under another name": {
		live: cluster + pool + object("container/ContainerNodePool", "twin", "", inCluster+"resourceID: pool"),
		want: "pool=abandon",
	},
	"a twin that is being deleted": {
		live: cluster + pool + object("container/ContainerNodePool", "twin", terminating, inCluster+"resourceID: pool"),
		want: "pool=destroy",
	},
	"a namesake in another cluster": {
		live: cluster + pool + object("container/ContainerNodePool", "twin", "", "location: y, resourceID: pool"),
		want: "pool=destroy",
	},
	"an account in use":         {live: cluster + pool + account, want: "account=keep"},
	"an account with its users": {live: cluster + pool + account, want: "account=destroy pool=destroy"},
	"an account used by address": {
		live: account + object("container/ContainerNodePool", "far", "",
			"nodeConfig: {serviceAccountRef: {external: account@p.iam.gserviceaccount.com}}"),
		want: "account=keep",
	},
	"a recreate that would take a pool along": {
		live: cluster + pool, reason: gate.Recreate, want: "cluster=delete-not-allowed",
		Intent: gate.Intent{AllowDelete: []string{"ContainerCluster/cluster"}},
	},
	"a teardown": {
		live: cluster + pool + bucket + newKind, reason: gate.Teardown,
		want: "cluster=destroy pool=destroy bucket=keep vault=keep",
	},
	"a teardown with storage": {
		live: bucket + newKind, reason: gate.Teardown, Intent: gate.Intent{Storage: true},
		want: "bucket=destroy vault=destroy",
	},
	"a teardown that leaves the cluster": {
		live: keptCluster + pool + account + bucket, reason: gate.Teardown, Intent: gate.Intent{Storage: true},
		want: "cluster=abandon pool=abandon account=abandon bucket=abandon",
	},
	"abandoning what is being deleted": {
		live: object("iam/IAMServiceAccount", "account", terminating, ""), reason: gate.Teardown,
		Intent: gate.Intent{Abandon: true}, want: "account=being-deleted",
	},
}

func (s scene) judge(t *testing.T, unread map[manifest.ID][]string) string {
	world := &gate.World{Objects: kit.Objects(t, s.live), Unread: unread}
	s.Drivers = drivers
	for _, wanted := range strings.Fields(s.want) {
		named := func(o *manifest.Object) bool { return strings.HasPrefix(wanted, o.Name+"=") }
		o := world.Objects[slices.IndexFunc(world.Objects, named)]
		request := gate.Request{Ref: kube.RefOf(o), Reason: s.reason}
		if s.reason != gate.Prune {
			request.Source = o
		}
		s.Requests = append(s.Requests, request)
	}
	var outcomes []string
	decisions := gate.Judge(s.Intent, world)
	for _, request := range s.Requests {
		decision := decisions[request.Ref.ID]
		word := map[gate.Outcome]string{gate.Destroy: "destroy", gate.Abandon: "abandon", gate.Keep: "keep"}[decision.Outcome]
		if decision.Outcome == gate.Refuse {
			word = decision.Findings[0].Rule.String()
		}
		outcomes = append(outcomes, request.Ref.Name+"="+word)
	}
	return strings.Join(outcomes, " ")
}

func TestTheGateJudges(t *testing.T) {
	for name, s := range scenes {
		if got := s.judge(t, nil); got != s.want {
			t.Errorf("%s: got %s, want %s", name, got, s.want)
		}
	}
}

func TestWhatCannotBeReadIsKept(t *testing.T) {
	s := scene{live: account, want: "account=state-unknown"}
	if got := s.judge(t, map[manifest.ID][]string{kit.Objects(t, account)[0].ID: {"pools"}}); got != s.want {
		t.Error(got)
	}
}

func TestATeardownFromACopyIsRefused(t *testing.T) {
	s := scene{live: cluster, reason: gate.Teardown, want: "cluster=other-resource"}
	s.Expected = kit.Objects(t, strings.Replace(cluster, "location: z", "location: y", 1))
	if got := s.judge(t, nil); got != s.want {
		t.Error(got)
	}
}

func TestOnlyAnInventorysOwnRecordsAreDiscarded(t *testing.T) {
	other := &kube.Object{}
	other.APIVersion, other.Kind, other.Name = "v1", "ConfigMap", "settings"
	if err := gate.Discard(t.Context(), nil, other); err == nil {
		t.Error("an ordinary ConfigMap is discarded")
	}
}
