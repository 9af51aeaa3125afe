package apply_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/kfgke/kfgke/internal/driver/k8s"
	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/engine/apply"
	"github.com/kfgke/kfgke/internal/engine/gate"
	"github.com/kfgke/kfgke/internal/engine/inventory"
	"github.com/kfgke/kfgke/internal/engine/plan"
	"github.com/kfgke/kfgke/internal/engine/wait"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/verdict"
	"github.com/kfgke/kfgke/test/kit"
	"github.com/kfgke/kfgke/test/sandbox"
)

// team has a namespace of its own on a real API server. Its engine has no driver but Kubernetes' own.
type team struct {
	*testing.T
	client *kube.Client
}

func TestTheEngineOnARealServer(t *testing.T) {
	kit.Tool(t, "kube-apiserver")
	box, err := sandbox.Start(sandbox.Options{})
	kit.Must(t, err)
	t.Cleanup(func() { kit.Must(t, box.Stop()) })
	for namespace, test := range map[string]func(team){
		"prune-and-delete": team.prunesAndDeletes, "stale-plan": team.refusesAStalePlan,
		"failure-first": team.prunesNothingAfterAFailure, "second-look": team.looksAgainBeforeDeleting,
	} {
		t.Run(namespace, func(t *testing.T) {
			kit.Must(t, box.AddNamespace(t.Context(), namespace))
			client, err := kube.New(box.Config, "sandbox", namespace)
			kit.Must(t, err)
			test(team{t, client})
		})
	}
}

func configMaps(names ...string) (text string) {
	for _, name := range names {
		text += "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: " + name + "}}\n"
	}
	return text
}

func (t team) target(source string) plan.Target {
	target := plan.Target{Drivers: engine.Drivers{k8s.Driver{}}, Objects: kit.Objects(t, source), Client: t.client}
	for _, o := range target.Objects {
		o.SetNamespace(t.client.Namespace)
	}
	var err error
	target.Live, err = t.client.Fetch(t.Context(), kube.RefsOf(target.Objects))
	kit.Must(t, err)
	home := inventory.Home{ID: "team", Namespace: t.client.Namespace, Client: t.client, Discard: gate.Discard}
	target.Inventory, err = home.Load(t.Context())
	kit.Must(t, err)
	return target
}

func (t team) plan(source string) *plan.Plan {
	planned, err := plan.Make(t.Context(), t.target(source), plan.Options{Prune: true})
	kit.Must(t, err)
	if planned.Failed() {
		t.Fatal(kit.Describe(planned.Findings))
	}
	return planned
}

func engineFor(planned *plan.Plan) *apply.Engine {
	return &apply.Engine{
		Target: planned.Target, Limits: wait.DefaultLimits, Holder: "a test", Emit: func(wait.Progress) {},
	}
}

func (t team) apply(ctx context.Context, planned *plan.Plan, want verdict.Verdict) []finding.Finding {
	t.Helper()
	outcome := engineFor(planned).Apply(ctx, planned, false)
	if outcome.Verdict != want {
		t.Fatalf("the verdict is %d, want %d:\n%s", outcome.Verdict, want, kit.Describe(outcome.Findings))
	}
	return outcome.Findings
}

func (t team) has(want ...string) {
	t.Helper()
	objects, err := t.client.List(t.Context(), kube.Query{Type: kube.ConfigMaps, Namespace: t.client.Namespace})
	kit.Must(t, err)
	var names []string
	for _, o := range objects {
		names = append(names, o.Name)
	}
	if !slices.Equal(names, want) {
		t.Errorf("there are %q, want %q", names, want)
	}
}

const record = "kfgke-inventory-team"

func (t team) prunesAndDeletes() {
	t.apply(t.Context(), t.plan(configMaps("a", "b")), verdict.Done)
	t.apply(t.Context(), t.plan(configMaps("a", "c")), verdict.Done)
	t.has("a", "c", record)
	planned, err := plan.Teardown(t.Context(), t.target(configMaps("a", "c")), plan.TeardownOptions{})
	kit.Must(t, err)
	if outcome := engineFor(planned).Delete(t.Context(), planned); outcome.Verdict != verdict.Done {
		t.Error(kit.Describe(outcome.Findings))
	}
	t.has()
}

func (t team) refusesAStalePlan() {
	stale := t.plan(configMaps("a"))
	t.apply(t.Context(), t.plan(configMaps("b")), verdict.Done)
	_ = kit.Find(t, t.apply(t.Context(), stale, verdict.Refused), "plan-stale")
	t.has("b", record)
}

// No controller runs, so this never becomes ready.
const deployment = `---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: web, envFrom: [{configMapRef: {name: a}}]}]}
`

func (t team) prunesNothingAfterAFailure() {
	t.apply(t.Context(), t.plan(configMaps("a", "b")), verdict.Done)
	planned := t.plan(configMaps("a") + deployment)
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	t.apply(ctx, planned, verdict.Unfinished)
	t.has("a", "b", record)
}

func (t team) looksAgainBeforeDeleting() {
	t.apply(t.Context(), t.plan(configMaps("a", "b")), verdict.Done)
	planned := t.plan(configMaps("b"))
	user := kit.Objects(t, deployment)[0]
	_, err := t.client.Create(t.Context(), kube.TypeOf(user), t.client.Namespace, user.Map(), kube.Write{})
	kit.Must(t, err)
	_ = kit.Find(t, t.apply(t.Context(), planned, verdict.Refused), "plan-stale")
	t.has("a", "b", record)
}
