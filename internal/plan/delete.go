package plan

import (
	"context"
	"slices"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/kcc"
	"github.com/kfgke/kfgke/internal/manifest"
)

// DeleteOptions say how far `delete` goes.
type DeleteOptions struct {
	Storage, Abandon bool
}

// Removal plans the deletion of what the inventory lists; for a part of a source, of that part.
func Removal(ctx context.Context, target Target, options DeleteOptions) (*Plan, error) {
	source := map[manifest.ID]*manifest.Object{}
	for _, o := range target.Set.Objects {
		source[o.ID] = o
	}
	target.Set = kcc.NewSet(nil) // nothing is declared once this is done
	p := &planner{Target: target, Options: Options{Prune: true}, Plan: &Plan{Inventory: target.Inventory}}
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
	return p.Plan, p.protect(ctx)
}

// reportNotOurs keeps a delete from looking done while a declared object lives on.
func (p *planner) reportNotOurs(source map[manifest.ID]*manifest.Object, ownsNothing bool) {
	for id, o := range source {
		severity := finding.Warning
		if ownsNothing || kcc.Is(id, kcc.KindCluster) { // it would be left without its pools
			severity = finding.Error
		}
		if live := p.Live[id]; live != nil && !p.Plan.Inventory.Owns(live) {
			p.Add(o.Root().Findingf(severity, "not-ours", "%s exists, but the inventory %q did not apply it, so it is not deleted", id.Short(), p.Plan.Inventory.ID).
				WithFix("run `kfgke apply` to adopt it first, or pass the --inventory that applied it"))
		}
	}
	p.Sort()
}
