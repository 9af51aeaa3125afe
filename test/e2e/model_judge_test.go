package e2e

import (
	"path"
	"slices"
	"time"

	"github.com/kfgke/kfgke/test/sandbox"
)

// modelRun is a command, with the world before it, as it ended, and once the controller came to rest.
type modelRun struct {
	modelCommand
	modelResult
	took                  time.Duration
	before, atExit, after liveState
}

func (r modelRun) lost() []sandbox.ID { return r.after.gone[len(r.before.gone):] }

// removal returns the plan's line that deletes or recreates an object.
func (r modelRun) removal(o *liveObject) (modelChange, bool) {
	i := slices.IndexFunc(r.Changes, func(c modelChange) bool { return c.Object == o.key().String() && c.removesObject() })
	if i < 0 {
		return modelChange{}, false
	}
	return r.Changes[i], true
}

// meansAnother reports whether delete was given a manifest of another resource than the live object's.
func (r modelRun) meansAnother(o *liveObject) bool {
	declared, isDeclared := r.folder.find(o.key())
	named := slices.Contains(r.flags, path.Join(o.Kind, o.Metadata.Name)) || slices.Contains(r.flags, o.key().String())
	return r.verb == "delete" && isDeclared && !named && o.Kind == kindCluster && declared.zone != o.Spec.Location
}

// listed maps each resource that the plan lists as going to its action.
func (w *world) listed(run modelRun) map[sandbox.ID]string {
	listed := map[sandbox.ID]string{}
	for _, o := range run.before.sorted() {
		// A deletion that an earlier plan began may end only now.
		if action, begun := w.confirmed[o.Metadata.UID]; begun && o.terminating() {
			listed[o.resource] = action
		}
		change, removed := run.removal(o)
		if removed && !change.keepsResource() && !run.meansAnother(o) && listed[o.resource] != "recreate" {
			listed[o.resource], w.confirmed[o.Metadata.UID] = change.Action, change.Action
		}
	}
	return listed
}

func (w *world) judge(run modelRun) {
	listed := w.listed(run)
	for _, id := range run.lost() {
		if listed[id] == "" && !run.wentUnseen(id, listed) {
			w.fail(run.after, "unlisted loss: %s went, and the plan did not list it as going", id)
		}
		for _, o := range run.staying() {
			if need := w.need(run, o, id, listed[id]); need != "" {
				w.fail(run.after, "needed loss: %s went, though %s stays and %s it", id, o.key(), need)
			}
		}
	}
	w.judgeExit(run)
}

// wentUnseen reports whether a resource that no object stood for went with a listed parent.
// An earlier run abandoned it, and nothing in the cluster tells of it.
func (r modelRun) wentUnseen(id sandbox.ID, listed map[sandbox.ID]string) bool {
	standsFor := func(o *liveObject) bool { return o.resource == id }
	resource, existed := r.before.cloud[id]
	return existed && !slices.ContainsFunc(r.before.sorted(), standsFor) &&
		slices.ContainsFunc(resource.Parents(), func(parent sandbox.ID) bool { return listed[parent] != "" })
}

// staying lists the objects that the plan does not remove, and those whose resource it promises to leave unmanaged.
func (r modelRun) staying() (objects []*liveObject) {
	for _, o := range r.after.sorted() {
		if _, removed := r.removal(o); !removed && !o.terminating() {
			objects = append(objects, o)
		}
	}
	for _, o := range r.before.sorted() {
		change, _ := r.removal(o)
		_, exists := r.before.cloud[o.resource]
		hasTwin := slices.ContainsFunc(r.before.sorted(), func(twin *liveObject) bool {
			return twin != o && twin.resource == o.resource
		}) || slices.ContainsFunc(objects, func(twin *liveObject) bool { return twin.resource == o.resource })
		if change.Action == "delete" && change.keepsResource() && exists && !hasTwin {
			objects = append(objects, o)
		}
	}
	return objects
}

// need says how an object that stays needs a resource, or nothing if it may lose it.
func (w *world) need(run modelRun, o *liveObject, id sandbox.ID, action string) string {
	owner, existed := w.owners[o.Metadata.UID]
	_, isDeclared := run.folder.find(o.key())
	_, isBack := run.after.cloud[id]
	switch {
	case !existed && (isBack || action == "recreate"): // it was made for the new resource
		return ""
	case o.resource == id:
		return "stands for"
	case slices.Contains(o.parents, id):
		return "lives in"
	case action == "recreate" && (isDeclared || owner == run.folder.owner()):
		return ""
	case slices.Contains(o.uses, id):
		return "refers to"
	}
	return ""
}

func (w *world) judgeExit(run modelRun) {
	switch code := run.ExitCode; {
	case run.took >= modelTimeout || !slices.Contains([]int{0, 1, 3, exitKilled}, code):
		w.fail(run.after, "no verdict: exit %d after %s", code, run.took)
	case code == 1 && len(run.after.history) > len(run.before.history):
		w.fail(run.after, "false refusal: exit 1 after %q", run.after.history[len(run.before.history):])
	case code == 0:
		if w.wantRemoved(run); run.verb == "apply" {
			w.wantReady(run.objects(), run.atExit)
			w.wantReady(run.objects(), run.after)
		}
	}
}

func (w *world) wantRemoved(run modelRun) {
	for _, o := range run.before.sorted() {
		now := run.atExit.objects[o.key().String()]
		if change, removed := run.removal(o); removed && now != nil && now.Metadata.UID == o.Metadata.UID {
			w.fail(run.atExit, "false green: exit 0, and the plan's %s of %s was not made", change.Action, o.key())
		}
	}
}

func (w *world) wantReady(objects []modelObject, state liveState) {
	for _, declared := range objects {
		o := state.objects[declared.String()]
		if !o.ready() {
			w.fail(state, "false green: exit 0, and %s is not ready", declared.objectKey)
		}
		if _, exists := state.cloud[o.resource]; !exists {
			w.fail(state, "false green: exit 0, and %s of %s is not in the cloud", o.resource, declared.objectKey)
		}
	}
}
