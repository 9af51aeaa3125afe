package plan

import (
	"cmp"
	"context"

	"github.com/kfgke/kfgke/internal/engine/inventory"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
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
	var leaving []*manifest.Object
	for _, live := range left {
		p.leaving(refOf(live)).Live = live
		leaving = append(leaving, live.Manifest())
	}
	p.keepNeeded(leaving)
	return err
}

// keepNeeded holds back from a prune what the source still uses.
func (p *planner) keepNeeded(leaving []*manifest.Object) {
	if !p.Prune {
		return
	}
	users := neededBy(p.Set.Objects, leaving)
	for _, change := range p.Changes {
		id := change.Ref.ID
		if user, needed := users[id]; needed {
			change.Action, change.Note = Orphan, "kept: "+user.Short()+" still needs it"
			found := finding.Warnf(rule.StillNeeded, "%s left the source, but %s still needs it, so it is not pruned", id.Short(), user.Short())
			found.Object = change.Object
			p.Add(found.WithFix("put it back in the source, remove what refers to it, or release it with %s", releaseCommand(id)))
		}
	}
}

func releaseCommand(id manifest.ID) string {
	return "kubectl label -n " + cmp.Or(id.Namespace, "default") + " " + id.Short() + " " + inventory.Label + "-"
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

// reportOtherHome notices that a change of project or namespace has left the inventory, and its cluster, behind.
func (p *planner) reportOtherHome(ctx context.Context) {
	own := p.Plan.Inventory
	if own.Version() != "" {
		return
	}
	others, err := p.Client.List(ctx, kube.Query{Type: kube.ConfigMaps, Labels: inventory.Label + "=" + own.ID})
	if err != nil {
		p.Skip("inventories in other namespaces", "they cannot be listed")
	}
	var homes []string
	for _, other := range others {
		if other.Name == own.Name() && other.Namespace != own.Namespace {
			homes = append(homes, other.Namespace)
		}
	}
	if len(homes) > 0 {
		p.Add(finding.Warnf(rule.InventoryElsewhere, "the inventory %q is new in %s, and there is one of that name in %s", own.ID, own.Namespace, finding.Few(homes, 3)).
			WithFix("if you changed the project or the namespace, the old cluster still runs: change it back and run `kfgke delete` first"))
	}
}
