package apply

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/engine/inventory"
	"github.com/kfgke/kfgke/internal/engine/plan"
	"github.com/kfgke/kfgke/internal/engine/wait"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// run is one plan being carried out.
type run struct {
	*Engine
	Outcome
	plan    *plan.Plan
	changes map[manifest.ID]*plan.Change
	// wrote is set once anything has changed, which tells exit 3 from exit 1.
	wrote atomic.Bool
	// written holds the UID of each object that this run wrote.
	written sync.Map
}

// Apply carries a confirmed plan out. Each step leaves the inventory so that a killed run forgets nothing.
func (e *Engine) Apply(ctx context.Context, p *plan.Plan, noWait bool) Outcome {
	return e.locked(ctx, p, func(ctx context.Context, r *run) {
		r.announce(false)
		if !r.save(ctx) || !r.remove(ctx, plan.Recreate) {
			return
		}
		r.announce(true)
		if !r.save(ctx) {
			return
		}
		if noWait {
			r.writeAll(ctx)
		} else {
			r.writeAlongGraph(ctx)
		}
		r.record()
		if r.save(ctx) && r.Result == Done {
			r.remove(ctx, plan.Delete)
			r.save(ctx)
		}
	})
}

// Delete carries a removal plan out.
func (e *Engine) Delete(ctx context.Context, p *plan.Plan) Outcome {
	return e.locked(ctx, p, func(ctx context.Context, r *run) {
		r.remove(ctx, plan.Delete)
		r.save(ctx)
	})
}

// locked runs the steps under the lock, if the cluster is still as the plan saw it.
func (e *Engine) locked(ctx context.Context, p *plan.Plan, steps func(context.Context, *run)) Outcome {
	r := &run{Engine: e, plan: p, changes: map[manifest.ID]*plan.Change{}}
	for _, change := range p.Changes {
		r.changes[change.Ref.ID] = change
	}
	// The lock and the inventory need their namespace.
	if home := r.changes[manifest.ID{Kind: "Namespace", Name: e.Inventory.Namespace}]; home != nil && home.Action == plan.Create {
		created, err := r.write(ctx, home.Ref.ID)
		if err != nil {
			r.fail("create the namespace", err)
			return r.Outcome
		}
		home.Live = created
	}
	lock, held, err := e.Inventory.Acquire(ctx, e.Client, e.Holder, func(holder string) {
		e.say(holder + " holds the lock; looking whether it is still alive")
	})
	if err != nil {
		r.fail("take the lock", err)
		return r.Outcome
	}
	defer lock.Release(ctx)
	if r.unchangedSincePlan(held) {
		for _, id := range p.Forget {
			delete(e.Inventory.Entries, id)
		}
		steps(held, r)
		r.judgeRefusals()
	}
	return r.Outcome
}

func (r *run) fail(doing string, err error) {
	cause := r.Client.Explain(doing, err)
	r.stop(cause, r.resultOf(cause))
}

// resultOf tells what a request that failed means for the run.
func (r *run) resultOf(cause finding.Finding) Result {
	switch {
	case cause.Rule == rule.ClusterUnavailable || cause.Rule == rule.Locked:
		return Unfinished
	case r.wrote.Load():
		return Failed
	}
	return Refused
}

// requestRules are the findings about a request of ours, not about an object's state.
var requestRules = []rule.Name{rule.ClusterUnavailable, rule.PermissionDenied, rule.WriteRefused, rule.ImmutableField, rule.PlanStale}

// judgeRefusals corrects a wait that failed only because a write did not get through.
func (r *run) judgeRefusals() {
	causes := slices.DeleteFunc(slices.Clone(r.Findings), func(f finding.Finding) bool { return f.Severity != finding.Error })
	if r.Result == Failed && len(causes) > 0 && !slices.ContainsFunc(causes, func(f finding.Finding) bool { return !slices.Contains(requestRules, f.Rule) }) {
		r.Result = r.resultOf(causes[0])
	}
}

// unchangedSincePlan closes the gap in which the user read the plan and another writer could run.
func (r *run) unchangedSincePlan(ctx context.Context) bool {
	current, err := inventory.Load(ctx, r.Client, r.Inventory.ID, r.Inventory.Namespace)
	if err != nil {
		r.fail("read the inventory", err)
		return false
	}
	var reasons []string
	if current.Version() != r.Inventory.Version() {
		reasons = append(reasons, "another run has changed the inventory")
	}
	var touched []kube.Ref
	for _, change := range r.plan.Changes {
		if change.Writes() || change.Action == plan.Delete {
			touched = append(touched, change.Ref)
		}
	}
	live, err := r.Client.Fetch(ctx, touched)
	if err != nil {
		r.fail("read the objects", err)
		return false
	}
	for _, ref := range touched {
		change, now := r.changes[ref.ID], live[ref.ID]
		switch {
		case now == nil && change.Live != nil && change.Live.DeletionTimestamp != nil:
		case plan.LiveDigest(now) != plan.LiveDigest(change.Live), change.NeverStarted && len(now.Finalizers) > 0:
			reasons = append(reasons, change.Object+" has changed in the cluster")
		default:
			change.Live = now
		}
	}
	if len(reasons) > 0 {
		r.stop(plan.Stale(reasons), Refused)
	}
	return len(reasons) == 0
}

// announce lists every declared object before it is written. One that is recreated keeps its UID until it is gone.
func (r *run) announce(recreatedAreGone bool) {
	for _, change := range r.plan.Changes {
		if change.Source == nil {
			continue
		}
		uid := ""
		if change.Live != nil && (change.Action != plan.Recreate || !recreatedAreGone) {
			uid = string(change.Live.UID)
		}
		r.Inventory.Record(change.Ref, uid)
	}
}

// record notes the UIDs of new objects, and what this run holds against any.
func (r *run) record() {
	for id, uid := range r.written.Range {
		r.Inventory.Record(r.changes[id.(manifest.ID)].Ref, uid.(string))
	}
	noteSuspects(r.Inventory, r.Objects)
}

// save runs after an interrupt too: what was written must not be forgotten.
func (r *run) save(ctx context.Context) bool {
	if !r.Inventory.Changed() {
		return true
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), kube.DiagnosisTime)
	defer cancel()
	err := r.Inventory.Save(ctx, r.Client)
	if err != nil {
		r.fail("save the inventory", err)
	}
	return err == nil
}

func (r *run) writeAlongGraph(ctx context.Context) {
	goals := r.goals()
	for i := range goals {
		goals[i].Unwritten = r.changes[goals[i].ID].Writes()
	}
	job := r.job(goals)
	job.Write = r.write
	declared := job.Declared
	job.Declared = func(live *kube.Object) wait.Declared {
		expected := declared(live)
		if change := r.changes[live.ID()]; change != nil && kcc.Is(live.ID(), kcc.KindCluster) {
			expected.Labels = cloudLabelChanges(change)
		}
		return expected
	}
	r.await(ctx, job, &r.Outcome)
	for _, change := range r.plan.Changes {
		confirmed := r.Google != nil && kcc.Is(change.Ref.ID, kcc.KindCluster)
		if labels := len(cloudLabelChanges(change)); labels > 0 && labels == len(change.Fields) && !confirmed {
			r.Skip("labels of "+change.Ref.Short(), "a change of labels alone leaves no sign of when it reaches Google Cloud")
		}
	}
}

// cloudLabelChanges returns the labels that an update sets, or removes ("").
func cloudLabelChanges(change *plan.Change) map[string]string {
	labels := map[string]string{}
	for _, field := range change.Fields {
		path := field.Path
		if change.Action == plan.Update && kcc.Manages(change.Ref.ID) && len(path) == 3 && path[0] == "metadata" && path[1] == "labels" &&
			!slices.Contains([]byte(path[2]), '/') {
			labels[path[2]], _ = field.To.(string)
		}
	}
	return labels
}

// writeAll writes without waiting: Namespaces and CRDs first, then all the rest.
func (r *run) writeAll(ctx context.Context) {
	var first, rest []*plan.Change
	for _, change := range r.plan.Changes {
		switch {
		case !change.Writes():
		case change.Ref.Is("", "Namespace") || change.Ref.Type() == kube.CRDs:
			first = append(first, change)
		default:
			rest = append(rest, change)
		}
	}
	for _, batch := range [][]*plan.Change{first, rest} {
		err := kube.Each(ctx, batch, func(ctx context.Context, change *plan.Change) error {
			_, err := r.write(ctx, change.Ref.ID)
			return err
		})
		if err != nil {
			r.fail("write the objects", err)
			return
		}
	}
	r.Skip("readiness", "--no-wait was given; `kfgke wait` follows the objects")
}

// remove deletes the objects with one action, users before what they use, and waits until they are gone.
func (r *run) remove(ctx context.Context, action plan.Action) bool {
	var going []*manifest.Object
	for _, change := range r.plan.Changes {
		if change.Action == action {
			going = append(going, change.Live.Manifest())
		}
	}
	if len(going) == 0 {
		return true
	}
	users := kcc.NewSet(going).Graph().Reversed()
	var goals []wait.Goal
	for _, o := range going {
		change := r.changes[o.ID]
		goals = append(goals, wait.Goal{Ref: change.Ref, Source: change.Source, Needs: users[o.ID], Unwritten: true, Gone: true, UID: string(change.Live.UID)})
	}
	job := r.job(goals)
	job.Write = r.delete
	waited := job.Run(ctx)
	r.take(waited)
	for _, status := range waited.Objects {
		if status.State == wait.Ready && action == plan.Delete {
			delete(r.Inventory.Entries, status.ID)
		}
	}
	if action == plan.Delete || r.Result != Done {
		r.Objects = append(r.Objects, waited.Objects...)
	}
	return r.Result == Done
}
