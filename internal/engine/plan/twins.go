package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/engine/gate"
	"github.com/kfgke/kfgke/internal/engine/inventory"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// findTwins names the live objects of others that stand for a declared resource, since the two would fight over it.
func (p *planner) findTwins(ctx context.Context) error {
	others, err := p.othersOfSameKinds(ctx)
	if err != nil || len(others) == 0 {
		return err
	}
	p.reportUnlisted(others)
	objects := slices.Clone(p.declared())
	for _, id := range slices.SortedFunc(maps.Keys(others), manifest.ID.Compare) {
		objects = append(objects, others[id].Manifest())
	}
	graph := p.Drivers.Link(objects)
	standFor := graph.ByIdentity()
	for _, d := range p.drafts {
		node := graph.Node(d.Ref.ID)
		for _, twin := range standFor[node.Identity] {
			if live := others[twin.ID]; live != nil && !node.Shareable && !d.foreign {
				p.reportTwin(d, twin, live)
			}
		}
	}
	return nil
}

// reportUnlisted notices that an inventory was lost, and with it the knowledge of what left the source.
func (p *planner) reportUnlisted(others kube.Snapshot) {
	var names []string
	for id, live := range others {
		home := cmp.Or(live.Annotations[inventory.NamespaceAnnotation], live.Namespace)
		if live.Labels[inventory.Label] == p.Inventory.ID && home == p.Inventory.Namespace {
			names = append(names, id.Short())
		}
	}
	if slices.Sort(names); len(names) > 0 && p.Inventory.Version() == "" && !p.Partial {
		p.Add(finding.Warnf(rule.NotOurs, "the inventory %q is new, but its label is on %s, which will never be pruned",
			p.Inventory.ID, finding.Few(names, 4)).WithFix("to have this folder manage one again, declare it and apply"))
	}
}

func (p *planner) reportTwin(d *draft, twin *engine.Node, live *kube.Object) {
	whose, place := "", d.Source.At("metadata.name")
	if owner := live.Labels[inventory.Label]; owner != "" {
		whose = fmt.Sprintf(" (of the inventory %q)", owner)
	}
	switch {
	case live.DeletionTimestamp == nil:
		p.Add(place.Warnf(rule.DuplicateResource,
			"%s%s stands for the same resource, %s, and each undoes the other's changes",
			twin.String(), whose, twin.Identity).
			WithFix("give one of them another name in the cloud; or take one out of its source and prune it, " +
				"which leaves the resource to the other, as kubectl delete does not"))
	case !p.Drivers.Of(twin.ID).Abandons(twin.Object):
		d.block(place.Errorf(rule.BeingDeleted, "%s%s is being deleted, and with it %s", twin.String(), whose, twin.Identity).
			WithFix("run this again once it is gone"))
	}
}

// othersOfSameKinds lists the objects that this plan neither declares nor deletes.
func (p *planner) othersOfSameKinds(ctx context.Context) (kube.Snapshot, error) {
	namespaces := map[kube.Type]sets.Set[string]{}
	for _, d := range p.drafts {
		if t := d.Ref.Type(); p.Drivers.CanAbandon(d.Ref.ID) {
			namespaces[t] = namespaces[t].Union(sets.New(d.Ref.Namespace))
		}
	}
	var lock sync.Mutex
	others := kube.Snapshot{}
	err := kube.Each(ctx, slices.Collect(maps.Keys(namespaces)), func(ctx context.Context, t kube.Type) error {
		objects, everywhere, err := p.listWidely(ctx, t, sets.List(namespaces[t]))
		lock.Lock()
		defer lock.Unlock()
		if maps.Copy(others, kube.Index(objects)); !everywhere {
			p.Skip("shared resources", "%s", gate.OtherNamespacesUnread)
		}
		return err
	})
	for _, change := range p.Changes {
		if change.Action != engine.Orphan {
			delete(others, change.Ref.ID)
		}
	}
	return others, err
}

// listWidely lists a kind in every namespace, or failing that in the given ones.
func (p *planner) listWidely(ctx context.Context, t kube.Type, own []string) ([]*kube.Object, bool, error) {
	objects, err := p.Client.List(ctx, kube.Query{Type: t})
	if errors.Is(err, kube.ErrNotServed) {
		return nil, true, nil
	}
	if !apierrors.IsForbidden(err) {
		return objects, true, err
	}
	for _, namespace := range own {
		more, err := p.Client.List(ctx, kube.Query{Type: t, Namespace: namespace})
		if err != nil {
			return nil, false, err
		}
		objects = append(objects, more...)
	}
	return objects, false, nil
}
