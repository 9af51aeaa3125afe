package plan

import (
	"slices"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/engine/inventory"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// Between compares a source with an older revision, as if that were what runs. Of the target it reads only the source.
func Between(old *kcc.Set, target Target, options Options) *Plan {
	p := &planner{Target: target, Options: options, Plan: &Plan{Inventory: &inventory.Inventory{}}}
	previous := map[manifest.ID]*manifest.Object{}
	for _, o := range old.Objects {
		previous[o.ID] = o
	}
	for _, o := range p.Set.Objects {
		p.Changes = append(p.Changes, p.revise(previous[o.ID], o))
		delete(previous, o.ID)
	}
	p.recreatePoolsWithCluster()
	p.blameClusterAlone()
	if p.isWhole() {
		leaving := slices.DeleteFunc(slices.Clone(old.Objects), func(o *manifest.Object) bool { return previous[o.ID] == nil })
		for _, o := range leaving {
			p.leaving(kube.RefOf(o))
		}
		p.keepNeeded(leaving)
	}
	p.abandonShared(old, p.going())
	p.guardPrecious()
	p.reportUnusedNames()
	p.Plan.Inventory = nil
	p.Skip("live state", "compared with a Git revision, not with the cluster")
	p.Sort()
	return p.Plan
}

// revise plans one object against its older self, which may be nil.
func (p *planner) revise(old, o *manifest.Object) *Change {
	change := newChange(Create, kube.RefOf(o))
	change.Source, change.Body = o, bodyOf(o, "")
	if old == nil {
		change.Fields = fieldChanges(o.ID, nil, change.Body)
		return change
	}
	before := bodyOf(old, "")
	if valueAt(before, "spec", "resourceID") == nil && textAt(change.Body, "spec", "resourceID") == o.Name {
		setAt(before, o.Name, "spec", "resourceID") // the controller has written it by now
	}
	notes := keepLive(o, change.Body, before, true)
	if change.Action, change.Fields = Update, fieldChanges(o.ID, before, change.Body); len(change.Fields) == 0 {
		change.Action = Unchanged
	}
	if findings := judge(change, before, change.Body, nil); named(p.Recreate, o.ID) {
		p.recreate(change, "asked for with --recreate")
	} else {
		p.Add(slices.Concat(notes, findings)...)
	}
	return change
}
