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

const (
	secret     = "---\n{apiVersion: v1, kind: Secret, metadata: {name: token}}\n"
	definition = "---\n{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, " +
		"metadata: {name: widgets}, spec: {group: example.com, names: {kind: Widget}}}\n"
	job = "---\n{apiVersion: batch/v1, kind: Job, metadata: {name: train}, " +
		"spec: {template: {spec: {imagePullSecrets: [{name: token}]}}}, " +
		"status: {conditions: [{type: Complete, status: '%s'}]}}\n"
)

func grantOn(name, topic string) string {
	return object("iam/IAMPolicyMember", name, "", "role: r, member: m, resourceRef: {kind: PubSubTopic, "+topic+"}")
}

func policy(member string) string {
	return object("iam/IAMPartialPolicy", member, "",
		"resourceRef: {kind: Project, external: p}, bindings: [{role: r, members: [{member: "+member+"}]}]")
}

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
	"the account of a removed default pool": {
		live: account + object("container/ContainerCluster", "cluster",
			"annotations: {cnrm.cloud.google.com/remove-default-node-pool: 'true'}",
			"nodeConfig: {serviceAccountRef: {name: account}}"),
		want: "account=keep",
	},
	"an address under a key that does not say so": {
		live: object("compute/ComputeAddress", "egress", "", "") +
			object("compute/ComputeRouterNAT", "nat", "", "natIps: [{name: egress}]"),
		want: "egress=keep",
	},
	"a namesake of a network": {
		live: pool + object("redis/RedisInstance", "cache", "", "authorizedNetworkRef: {name: pool}"),
		want: "pool=destroy",
	},
	"grants on namesakes in two projects": {
		live: grantOn("dev", "external: projects/dev/topics/t") + grantOn("prod", "external: projects/prod/topics/t"),
		want: "prod=destroy",
	},
	"one grant in two spellings": {
		live: object("pubsub/PubSubTopic", "t", "", "") + grantOn("one", "name: t") +
			grantOn("two", "external: projects/p/topics/t"),
		want: "two=abandon",
	},
	"two partial policies": {live: policy("ada") + policy("bob"), want: "bob=destroy"},
	"a project with its APIs": {
		live:   object("resourcemanager/Project", "p", "", "") + object("serviceusage/Service", "api", "", ""),
		Intent: gate.Intent{AllowDelete: []string{"Project/p"}}, want: "p=destroy api=abandon",
	},
	"a teardown of a cluster that has a twin": {
		live:   cluster + pool + object("container/ContainerCluster", "twin", "", "location: z, resourceID: cluster"),
		reason: gate.Teardown, want: "cluster=abandon pool=abandon",
	},
	"the Secret of a running Job":  {live: secret + fmt.Sprintf(job, "False"), want: "token=keep"},
	"the Secret of a finished Job": {live: secret + fmt.Sprintf(job, "True"), want: "token=destroy"},
	"a CRD with an object whose owner stays": {
		live: definition + "---\n{apiVersion: example.com/v1, kind: Widget, " +
			"metadata: {name: w, ownerReferences: [{uid: other, controller: true}]}}",
		Intent: gate.Intent{AllowDelete: []string{"CustomResourceDefinition/widgets"}}, want: "widgets=keep",
	},
	"keeping storage that is being deleted": {
		live: object("storage/StorageBucket", "bucket", terminating, ""), reason: gate.Teardown,
		want: "bucket=being-deleted",
	},
	"abandoning a pool whose cluster is being deleted": {
		live: pool + object("container/ContainerCluster", "cluster", terminating, "location: z"), reason: gate.Teardown,
		Intent: gate.Intent{Abandon: true}, want: "pool=being-deleted",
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
