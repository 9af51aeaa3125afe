// Package apply carries plans out: it writes along the reference graph, waits, prunes and keeps the inventory.
package apply

import (
	"context"
	"slices"

	"github.com/kfgke/kfgke/internal/check/capacity"
	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/driver/kcc/doctor"
	"github.com/kfgke/kfgke/internal/engine/inventory"
	"github.com/kfgke/kfgke/internal/engine/plan"
	"github.com/kfgke/kfgke/internal/engine/wait"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// Engine is a source beside its management cluster.
type Engine struct {
	Client *kube.Client
	// Google may be nil, and NoGoogle then says why.
	Google   *api.Client
	NoGoogle string
	Set      *kcc.Set
	// Inventory may be nil for a wait.
	Inventory *inventory.Inventory
	Limits    wait.Limits
	// Holder tells a second writer who has the lock.
	Holder string
	Emit   func(wait.Progress)
}

// Result is how a run ended.
type Result int

// The results, which map to exit codes.
const (
	Done Result = iota
	// Refused means that nothing was changed.
	Refused
	Failed
	Unfinished
)

// Outcome is a result with its causes and the state of each object.
type Outcome struct {
	finding.Log
	Result  Result
	Objects []wait.Status
}

func (o *Outcome) take(waited wait.Outcome) {
	o.Merge(waited.Log)
	o.Result = map[wait.Verdict]Result{wait.AllReady: Done, wait.SomeFailed: Failed, wait.Overdue: Unfinished}[waited.Verdict]
	if waited.Verdict == wait.Undecided {
		o.Result = Unfinished
	}
}

// stop records an error of the run itself. One that follows a failure does not hide it.
func (o *Outcome) stop(cause finding.Finding, result Result) {
	o.Add(cause)
	if o.Result == Done {
		o.Result = result
	}
}

// Wait watches the source's objects, however they were applied. With once it takes a single look.
func (e *Engine) Wait(ctx context.Context, once bool) Outcome {
	var outcome Outcome
	job := e.job(e.goals())
	job.Once = once
	sources := e.sources()
	job.Differs = func(live *kube.Object) string {
		if o := sources[live.ID()]; o != nil {
			return plan.FirstDifference(o, live)
		}
		return ""
	}
	e.await(ctx, job, &outcome)
	if !once && e.Inventory != nil && noteSuspects(e.Inventory, outcome.Objects) {
		if err := e.saveSuspects(ctx, outcome.Objects); err != nil {
			outcome.Skip("remembering this result", "the inventory could not be written: %v", err)
		}
	}
	return outcome
}

// noteSuspects records what a wait holds against the inventory's objects, and reports whether that is news.
func noteSuspects(held *inventory.Inventory, objects []wait.Status) (changed bool) {
	for _, status := range objects {
		if entry, listed := held.Entries[status.ID]; listed && entry.UID == status.UID && entry.Suspect != status.Suspect {
			entry.Suspect, changed = status.Suspect, true
			held.Entries[status.ID] = entry
		}
	}
	return changed
}

// saveSuspects keeps a failed create known after its Event has expired.
func (e *Engine) saveSuspects(ctx context.Context, objects []wait.Status) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), kube.DiagnosisTime)
	defer cancel()
	lock, _, err := e.Inventory.Acquire(ctx, e.Client, e.Holder, func(string) {})
	if err != nil {
		return err
	}
	defer lock.Release(ctx)
	current, err := inventory.Load(ctx, e.Client, e.Inventory.ID, e.Inventory.Namespace)
	if err != nil {
		return err
	}
	noteSuspects(current, objects)
	return current.Save(ctx, e.Client)
}

func (e *Engine) await(ctx context.Context, job wait.Job, outcome *Outcome) {
	waited := job.Run(ctx)
	outcome.take(waited)
	outcome.Objects = waited.Objects
	if e.Google == nil && slices.ContainsFunc(e.Set.Objects, func(o *manifest.Object) bool { return kcc.IsGKE(o.ID) }) {
		outcome.Skip("confirmation with GKE", "%s, so ready is Config Connector's word alone", e.NoGoogle)
	}
}

func (e *Engine) sources() map[manifest.ID]*manifest.Object {
	byID := map[manifest.ID]*manifest.Object{}
	for _, o := range e.Set.Objects {
		byID[o.ID] = o
	}
	return byID
}

func (e *Engine) goals() []wait.Goal {
	needs := e.Set.Graph().Needs
	var goals []wait.Goal
	for _, o := range e.Set.Objects {
		goal := wait.Goal{Ref: kube.RefOf(o), Source: o, Needs: needs[o.ID], Confirm: e.Google != nil && kcc.IsGKE(o.ID)}
		if e.Inventory != nil {
			if entry := e.Inventory.Entries[o.ID]; entry.Suspect != "" {
				goal.UID, goal.Suspect = entry.UID, entry.Suspect
			}
		}
		goals = append(goals, goal)
	}
	return goals
}

func (e *Engine) job(goals []wait.Goal) wait.Job {
	sources := e.sources()
	return wait.Job{
		Client: e.Client, Limits: e.Limits, Goals: goals, Google: e.Google, Heartbeat: wait.Heartbeat, Emit: e.Emit,
		Look: doctor.Doctor{Client: e.Client, Set: e.Set}.Controller,
		Declared: func(live *kube.Object) wait.Declared {
			o := sources[live.ID()]
			if o == nil {
				return wait.Declared{}
			}
			name := capacity.NameOf(e.Set, o)
			// The webhook knows the namespace's project, which the source may not state.
			if project := live.Annotations[kcc.ProjectID]; project != "" {
				name.Project = project
			}
			return wait.Declare(e.Set, o, name)
		},
	}
}

func (e *Engine) say(note string) { e.Emit(wait.Progress{Notes: []string{note}}) }
