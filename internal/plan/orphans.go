package plan

import (
	"context"
	"slices"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/kcc"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// owned fetches the inventory's objects that pass a filter, and forgets those that are gone or are somebody else's by now.
func (p *planner) owned(ctx context.Context, wanted func(manifest.ID) bool) ([]*kube.Object, error) {
	var refs []kube.Ref
	for _, entry := range p.Plan.Inventory.Sorted() {
		if ref := entry.Ref(); wanted(ref.ID) {
			refs = append(refs, ref)
		}
	}
	live, err := p.Client.Fetch(ctx, refs)
	if err != nil {
		return nil, err
	}
	var objects []*kube.Object
	for _, ref := range refs {
		if object := live[ref.ID]; object != nil && p.Plan.Inventory.Owns(object) {
			objects = append(objects, object)
		} else {
			p.Forget = append(p.Forget, ref.ID)
		}
	}
	return objects, nil
}

func refOf(live *kube.Object) kube.Ref { return kube.Ref{ID: live.ID(), APIVersion: live.APIVersion} }

func (p *planner) orphans(ctx context.Context) error {
	declared := map[manifest.ID]bool{}
	for _, o := range p.Set.Objects {
		declared[o.ID] = true
	}
	left, err := p.owned(ctx, func(id manifest.ID) bool { return !declared[id] })
	users := neededBy(p.Set.Objects, left)
	for _, live := range left {
		change := p.leaving(refOf(live))
		change.Live = live
		if user, needed := users[live.ID()]; needed && p.Prune {
			change.Action, change.Note = Orphan, "kept: "+user.Short()+" still needs it"
			found := finding.Warnf("still-needed", "%s left the source, but %s still needs it, so it is not pruned", live.ID().Short(), user.Short())
			found.Object = change.Object
			p.Add(found.WithFix("put it back in the source, or remove what refers to it"))
		}
	}
	return err
}

// leaving plans an object that is no longer declared.
func (p *planner) leaving(ref kube.Ref) *Change {
	change := newChange(Delete, ref)
	if !p.Prune {
		change.Action, change.Note = Orphan, "it left the source and still runs; --prune deletes it"
	}
	p.Changes = append(p.Changes, change)
	return change
}

// neededBy maps each of the leaving objects that the staying ones need, directly or not, to one that needs it.
func neededBy(staying []*manifest.Object, leaving []*kube.Object) map[manifest.ID]manifest.ID {
	if len(leaving) == 0 {
		return nil
	}
	all := slices.Clone(staying)
	byID := map[manifest.ID]*manifest.Object{}
	for _, live := range leaving {
		all = append(all, live.Manifest())
		byID[live.ID()] = all[len(all)-1]
	}
	set := kcc.NewSet(all)
	users := map[manifest.ID]manifest.ID{}
	for queue := slices.Clone(staying); len(queue) > 0; queue = queue[1:] {
		user := queue[0]
		needs := []*manifest.Object{set.DefinitionOf(user), byID[manifest.ID{Kind: "Namespace", Name: user.Namespace}]}
		for _, reference := range kcc.References(user) {
			// The nodeConfig of a removed default pool is never read again.
			if !kcc.RemovesDefaultPool(user) || !under(reference.Field.Path, "spec.nodeConfig") {
				needs = append(needs, set.Resolve(reference))
			}
		}
		for _, need := range needs {
			if need == nil || byID[need.ID] == nil {
				continue
			}
			if _, seen := users[need.ID]; !seen {
				users[need.ID] = user.ID
				queue = append(queue, need)
			}
		}
	}
	return users
}
