package plan

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/kube"
)

// fetchOutsideParents reads the parents that existing objects name, and that the source does not declare.
func (p *planner) fetchOutsideParents(ctx context.Context) (err error) {
	refs := sets.New[kube.Ref]()
	for _, node := range p.Drivers.Link(p.Objects).Nodes {
		if p.Live[node.ID] != nil {
			refs.Insert(node.OutsideParents...)
		}
	}
	if p.outside, err = p.Client.Fetch(ctx, refs.UnsortedList()); apierrors.IsForbidden(err) {
		p.Skip("parents outside the source", "one cannot be read, so it is not known whether it was created again")
		return nil
	}
	return err
}

// planWakes distrusts a Ready that is older than the object's parent: its resource went with an earlier one.
func (p *planner) planWakes(graph *engine.Graph) {
	for more := true; more; {
		more = false
		for _, d := range p.drafts {
			if d.Live == nil || d.Wake || d.Action != engine.Unchanged && d.Action != engine.Update {
				continue
			}
			if parent := p.newerParent(d, graph.Node(d.Ref.ID)); parent != "" {
				d.Wake, d.Note, more = true, "woken, since it is older than "+parent, true
			}
		}
	}
}

func (p *planner) newerParent(d *draft, node *engine.Node) string {
	for _, n := range node.Parents {
		if parent := p.byID[n.ID]; parent != nil && (parent.Live == nil || parent.Wake || p.predates(d.Live, parent.Live)) {
			return n.Short()
		}
	}
	// A policy loses its binding with the account that it names.
	for _, n := range node.Uses {
		if used := p.byID[n.ID]; used != nil && used.Action == engine.Recreate && p.Drivers.CanAbandon(n.ID) {
			return n.Short()
		}
	}
	for _, ref := range node.OutsideParents {
		if parent := p.outside[ref.ID]; parent != nil && p.predates(d.Live, parent) {
			return ref.Short()
		}
	}
	return ""
}

func (p *planner) predates(child, parent *kube.Object) bool {
	seen, ofParent := p.Drivers.Of(child.ID()).Observe(child), p.Drivers.Of(parent.ID()).Observe(parent)
	return seen.OlderThan(&ofParent)
}
