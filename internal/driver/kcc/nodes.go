package kcc

import (
	"math"
	"slices"
	"strings"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/engine/tree"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/facts"
	"github.com/kfgke/kfgke/internal/manifest"
)

// zonesEffect says when a new list of zones costs nodes.
func (e *edit) zonesEffect(field engine.FieldChange) engine.Effect {
	before, after := texts(field.From), texts(field.To)
	location := tree.Text(e.After, "spec", "location")
	if before == nil && e.Ref.Kind == KindPool && facts.IsZone(location) {
		before = []string{location}
	}
	lost := strings.Join(slices.DeleteFunc(before, func(zone string) bool { return slices.Contains(after, zone) }), ", ")
	if field.From == nil && !facts.IsZone(location) { // GKE chose the zones, and the object does not say which
		lost = "any zone other than " + strings.Join(after, ", ")
	}
	if lost == "" || len(after) == 0 && e.Ref.Kind == KindPool {
		return engine.InPlace
	}
	e.report(field.Path, e.source(field.Path).
		Warnf(rule.NodesGo, "the nodes of %s in %s are deleted, with what runs on them", e.Ref.Short(), lost).
		WithFix("move their work first, and any disks that are bound to the zone; or keep the zone in the list"))
	return DeletesNodes
}

func texts(list any) (all []string) {
	for _, item := range tree.Items(list) {
		all = append(all, tree.Text(item))
	}
	return all
}

func taintKeys(block any) (keys []string) {
	for _, taint := range tree.Items(block, "nodeConfig", "taint") {
		keys = append(keys, tree.Text(taint, "key"))
	}
	return keys
}

// removedTaints lists the keys that an update takes off a pool. A list that is left out removes none.
func removedTaints(change *engine.Change) []string {
	isUpdate := change.Action == engine.Update && change.Ref.Kind == KindPool && change.Live != nil
	if !isUpdate || tree.At(change.Body, "spec", "nodeConfig", "taint") == nil {
		return nil
	}
	wanted := taintKeys(change.Body["spec"])
	return slices.DeleteFunc(taintKeys(change.Live.Map()["spec"]), func(key string) bool {
		return slices.Contains(wanted, key)
	})
}

// warnOfUnseenTaints covers a taint that GKE took in an update which then failed. The controller removes only
// those that it has recorded, and it records them only after an update that worked.
func (e *edit) warnOfUnseenTaints() {
	removed := removedTaints(e.Change)
	if len(removed) == 0 {
		return
	}
	observed := tree.At(e.Before, "status", "observedState")
	if observed == nil && e.Live.Condition("Ready").Status == "True" {
		return // this controller records nothing, and its last update worked
	}
	recorded := taintKeys(observed)
	unseen := slices.DeleteFunc(removed, func(key string) bool { return slices.Contains(recorded, key) })
	if path := nodeConfig.With("taint"); len(unseen) > 0 {
		e.report(path, e.source(path).Warnf(rule.NoEffect,
			"the taint %s is not in status.observedState, so if GKE has it, Config Connector leaves it there",
			finding.Few(unseen, 4)).WithFix(clearTaint))
	}
}

const clearTaint = "put the taint back and apply until the pool is ready, then remove it"

// unprovenReplacements names each pool with nodes that is pruned while all that came after it start with none.
func (s *Set) unprovenReplacements(changes []*engine.Change) (warnings []finding.Finding) {
	byID := map[manifest.ID]*engine.Change{}
	for _, change := range changes {
		byID[change.Ref.ID] = change
	}
	// A pool with nodes stands in for one old pool only.
	taken := map[*manifest.Object]bool{}
	for _, old := range s.Pools() {
		going := byID[old.Object.ID]
		deleted := old.Object.Kind == KindPool && going != nil && going.Action == engine.Delete && !going.Abandon
		if !deleted || max(old.Min, old.Initial) == 0 {
			continue
		}
		successors := s.successorsOf(old, byID)
		serving := slices.IndexFunc(successors, func(pool Pool) bool {
			return pool.Initial > 0 && !taken[pool.Object] && (pool.GPUCount > 0) == (old.GPUCount > 0)
		})
		if serving >= 0 {
			taken[successors[serving].Object] = true
			continue
		}
		empty := slices.IndexFunc(successors, func(pool Pool) bool { return pool.Initial == 0 })
		if empty < 0 {
			continue
		}
		next := successors[empty].Object
		warnings = append(warnings, byID[next.ID].Source.At("spec.initialNodeCount").Warnf(rule.PoolUnproven,
			"%s has nodes, and is deleted once %s is ready, which starts with none and may never get any",
			old.Object.Short(), next.Short()).
			WithFix("apply without --prune, and prune once the new pool has had a node; or let it start with one"))
	}
	return warnings
}

// successorsOf guesses which pools take an old one's place: those that the plan creates, or else the newest
// of those that came after it.
func (s *Set) successorsOf(old Pool, changes map[manifest.ID]*engine.Change) []Pool {
	siblings := slices.DeleteFunc(slices.Clone(s.Pools()), func(pool Pool) bool {
		change := changes[pool.Object.ID]
		declared := pool.Object.Kind == KindPool && change != nil && change.Source != nil && change.Action != engine.Delete
		return !declared || s.ClusterName(pool.Object) != s.ClusterName(old.Object)
	})
	createdAt := func(pool Pool) int64 {
		switch change := changes[pool.Object.ID]; {
		case change.Live != nil:
			return change.Live.CreationTimestamp.Unix()
		case change.Action == engine.Create:
			return math.MaxInt64
		}
		return 0 // beside a Git revision
	}
	newest := createdAt(old) + 1
	for _, pool := range siblings {
		newest = max(newest, createdAt(pool))
	}
	return slices.DeleteFunc(siblings, func(pool Pool) bool { return createdAt(pool) < newest })
}
