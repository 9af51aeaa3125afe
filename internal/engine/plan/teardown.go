package plan

import (
	"context"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/engine/gate"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
)

// TeardownOptions say how far `delete` goes.
type TeardownOptions struct {
	Storage, Abandon bool
	// AllowDelete names the clusters and stores that the inventory lists and the source does not declare.
	AllowDelete []string
}

// Teardown plans the deletion of what the inventory lists; for a part of a source, of that part.
func Teardown(ctx context.Context, target Target, options TeardownOptions) (*Plan, error) {
	p := newPlanner(target, Options{Prune: true, AllowDelete: options.AllowDelete})
	// What an apply would make of the source says which resources it means.
	meant := newPlanner(target, Options{})
	for _, o := range p.Objects {
		meant.keep(meant.declare(o))
	}
	owned, err := p.owned(ctx, func(id manifest.ID) bool { return !p.Partial || meant.byID[id] != nil })
	if err != nil {
		return nil, err
	}
	p.Deletions = gate.Intent{
		Drivers: p.Drivers, Inventory: p.Inventory, Expected: meant.declared(), Released: p.released,
		AllowDelete: options.AllowDelete, Storage: options.Storage, Abandon: options.Abandon, Partial: p.Partial,
	}
	for _, live := range owned {
		request := gate.Request{Ref: live.Ref(), Reason: gate.Teardown, Live: live}
		if d := meant.byID[live.ID()]; d != nil {
			request.Source = d.Source
		} else if p.Inventory.Entries[live.ID()].Part {
			continue
		}
		change := p.leave(request.Ref)
		change.Live, change.Source = live, request.Source
		p.Deletions.Requests = append(p.Deletions.Requests, request)
	}
	p.reportNotOurs()
	if err := p.survey(ctx); err != nil {
		return nil, err
	}
	return p.finish(), nil
}

// reportNotOurs keeps a delete from looking done while a declared object lives on.
func (p *planner) reportNotOurs() {
	for _, o := range p.Objects {
		if live := p.Live[o.ID]; live == nil || p.Inventory.Owns(live) {
			continue
		}
		severity := finding.Warning
		// A cluster would be left without its pools.
		if len(p.leaving) == 0 || p.Drivers.Of(o.ID).Worth(o.ID) == engine.Cluster {
			severity = finding.Error
		}
		p.Add(o.Root().Findingf(severity, rule.NotOurs,
			"%s exists, but the inventory %q did not apply it, so it is not deleted", o.Short(), p.Inventory.ID).
			WithFix("if it is this folder's, run `kfgke apply` to adopt it first, or pass the --inventory that applied it"))
	}
}
