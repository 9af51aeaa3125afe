package plan

import (
	"context"
	"slices"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
)

// DeleteOptions say how far `delete` goes.
type DeleteOptions struct {
	Storage, Abandon bool
	// AllowDelete names the clusters and stores that the inventory lists and the source does not declare.
	AllowDelete []string
}

// Removal plans the deletion of what the inventory lists; for a part of a source, of that part.
func Removal(ctx context.Context, target Target, options DeleteOptions) (*Plan, error) {
	source := map[manifest.ID]*manifest.Object{}
	for _, o := range target.Set.Objects {
		source[o.ID] = o
	}
	target.Set = kcc.NewSet(nil) // nothing is declared once this is done
	p := &planner{Target: target, Options: Options{Prune: true, AllowDelete: options.AllowDelete}, Plan: &Plan{Inventory: target.Inventory}}
	objects, err := p.owned(ctx, func(id manifest.ID) bool { return !p.Partial || source[id] != nil })
	if err != nil {
		return nil, err
	}
	var kept, rest []*manifest.Object
	for _, live := range objects {
		change := p.leaving(refOf(live))
		change.Live, change.Source, change.Abandon = live, source[live.ID()], options.Abandon && kcc.Manages(live.ID())
		isStorage := slices.Contains(storageKinds, live.Kind) || kcc.Is(live.ID(), "SQLUser")
		switch {
		case slices.Contains(containerKinds, live.Kind) && !change.Abandon:
			change.Action, change.Note = Unchanged, "kept: it may hold what others applied"
		case isStorage && !options.Storage && !change.Abandon:
			change.Action, change.Note = Unchanged, "kept; --delete-storage deletes it"
		default:
			rest = append(rest, live.Manifest())
			continue
		}
		kept = append(kept, live.Manifest())
	}
	users := neededBy(kept, rest)
	for _, change := range p.Changes {
		if user, needed := users[change.Ref.ID]; needed {
			change.Action, change.Note = Unchanged, "kept: "+user.Short()+" needs it"
		}
	}
	p.reportNotOurs(source, len(objects) == 0)
	if p.Partial {
		if err := p.guardRest(ctx, source, rest); err != nil {
			return nil, err
		}
	}
	err = p.protect(ctx)
	p.guardUndeclared()
	p.Sort()
	return p.Plan, err
}

// guardRest refuses to delete a part that the rest of the inventory needs.
func (p *planner) guardRest(ctx context.Context, part map[manifest.ID]*manifest.Object, leaving []*manifest.Object) error {
	others, err := p.owned(ctx, func(id manifest.ID) bool { return part[id] == nil })
	var staying []*manifest.Object
	for _, live := range others {
		staying = append(staying, live.Manifest())
	}
	users := neededBy(staying, leaving)
	for _, change := range p.Changes {
		if user, needed := users[change.Ref.ID]; needed && change.Action == Delete {
			change.Action = Blocked
			p.Add(change.Source.Root().Errorf(rule.DeleteNotAllowed, "%s still needs %s", user.Short(), change.Ref.Short()).WithFix("delete that first, or name the whole folder"))
		}
	}
	return err
}

// guardUndeclared stops a copied folder, which has the original's inventory, from deleting the original's cluster.
func (p *planner) guardUndeclared() {
	for _, change := range p.Changes {
		id := change.Ref.ID
		if change.Action != Delete || change.Source != nil || !precious(id) || change.Abandon || named(p.AllowDelete, id) {
			continue
		}
		found := finding.Errorf(rule.DeleteNotAllowed, "the inventory %q lists %s, which this source does not declare", p.Plan.Inventory.ID, id.Short()).
			WithFix("if this folder is a copy, the two share an inventory: see docs/changing.md. To delete it too, pass --allow-delete %s", id.Short())
		found.Object, change.Action = change.Object, Blocked
		p.Add(found)
	}
}

// reportNotOurs keeps a delete from looking done while a declared object lives on.
func (p *planner) reportNotOurs(source map[manifest.ID]*manifest.Object, ownsNothing bool) {
	for id, o := range source {
		severity := finding.Warning
		if ownsNothing || kcc.Is(id, kcc.KindCluster) { // it would be left without its pools
			severity = finding.Error
		}
		if live := p.Live[id]; live != nil && !p.Plan.Inventory.Owns(live) {
			p.Add(o.Root().Findingf(severity, rule.NotOurs, "%s exists, but the inventory %q did not apply it, so it is not deleted", id.Short(), p.Plan.Inventory.ID).
				WithFix("run `kfgke apply` to adopt it first, or pass the --inventory that applied it"))
		}
	}
}
