package plan

import (
	"slices"
	"sync"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
)

// planRecreates replaces an edit by a recreate where that was asked for, or loses nothing.
func (p *planner) planRecreates() {
	asked := p.namedForRecreate()
	now := sync.OnceValue(func() *engine.Graph { return p.Drivers.Link(p.existing()) })
	for _, d := range p.drafts {
		switch {
		case d.Before == nil || d.foreign:
		case asked[d.Ref.ID]:
			p.recreate(d, "asked for with --recreate")
		case d.Live == nil:
		case d.Live.DeletionTimestamp != nil:
			p.planTerminating(d, now())
		case d.Action == engine.Blocked && p.Drivers.Of(d.Ref.ID).Untouched(d.Live):
			p.recreate(d, "it never reached the cloud, so nothing is lost")
			d.untouched = true
		}
	}
	for _, d := range p.drafts {
		if asked[d.Ref.ID] && d.Action == engine.Recreate {
			p.recreateChildren(d, now())
		}
	}
}

// existing returns the declared objects as they are now.
func (p *planner) existing() []*manifest.Object {
	objects := slices.Clone(p.previous)
	for _, d := range p.drafts {
		if d.Live != nil {
			objects = append(objects, d.Live.Manifest())
		}
	}
	return objects
}

func (p *planner) recreate(d *draft, why string) {
	d.Action, d.Note, d.Body = engine.Recreate, why, p.prepareNew(d.Source).Body
	d.Adopt, d.Unannounced, d.findings = false, false, nil
}

// planTerminating does not finish, unasked, what someone else began, unless nothing else depends on it.
func (p *planner) planTerminating(d *draft, now *engine.Graph) {
	id := d.Ref.ID
	if p.Drivers.Worth(id).SafeToPrune() && len(p.childrenOf(d, now)) == 0 {
		p.recreate(d, "it is being deleted, and is created again once it is gone")
		return
	}
	d.block(d.Source.Root().Errorf(rule.BeingDeleted, "%s is being deleted", id.Short()).
		WithFix("find out who deleted it. Once it is gone, run this again: it is then created anew"))
}

// childrenOf returns the declared objects whose resources live in that of another.
func (p *planner) childrenOf(parent *draft, now *engine.Graph) (children []*draft) {
	node := now.Node(parent.Ref.ID)
	for _, n := range now.Nodes {
		if child := p.byID[n.ID]; child != nil && slices.Contains(n.Parents, node) {
			children = append(children, child)
		}
	}
	return children
}

// recreateChildren follows the cloud, which deletes what lives in a resource while its objects stay ready.
func (p *planner) recreateChildren(parent *draft, now *engine.Graph) {
	for _, child := range p.childrenOf(parent, now) {
		if child.Action != engine.Recreate && !child.foreign {
			p.recreate(child, "it goes with "+parent.Ref.Short())
			child.withParent = true
			p.recreateChildren(child, now)
		}
	}
}
