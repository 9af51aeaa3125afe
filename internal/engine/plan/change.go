// Package plan works out what applying a source would do, and what each change means in GKE. It writes nothing.
package plan

import (
	"slices"

	"github.com/kfgke/kfgke/internal/engine/inventory"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// Action is what happens to one object.
type Action string

// The actions, as JSON spells them.
const (
	Create    Action = "create"
	Update    Action = "update"
	Unchanged Action = "unchanged"
	Recreate  Action = "recreate"
	Delete    Action = "delete"
	Orphan    Action = "orphan"
	Blocked   Action = "blocked"
)

// Effect is what a change of one field does in Google Cloud.
type Effect string

// The effects, as JSON spells them.
const (
	InPlace         Effect = "in place"
	RollsNodes      Effect = "rolls the nodes"
	UpgradesControl Effect = "upgrades the control plane"
	Immutable       Effect = "immutable"
	NoEffect        Effect = "no effect"
)

// FieldChange is one value, old and new. A nil value is an absent field.
type FieldChange struct {
	Field  string `json:"field"`
	From   any    `json:"from"`
	To     any    `json:"to"`
	Effect Effect `json:"effect,omitempty"`

	Path manifest.Path `json:"-"`
}

// Change is the plan for one object.
type Change struct {
	Action Action        `json:"action"`
	Object string        `json:"object"`
	Fields []FieldChange `json:"fields"`
	Note   string        `json:"note,omitempty"`

	Ref kube.Ref `json:"-"`
	// Source is nil for an object that left the source, and Live for one that does not exist.
	Source *manifest.Object `json:"-"`
	Live   *kube.Object     `json:"-"`
	// Body is what apply sends.
	Body Tree `json:"-"`
	// Adopt is set for an object that kubectl or nobody's inventory holds: it is written even if unchanged.
	Adopt bool `json:"-"`
	// Force takes fields over from other managers.
	Force bool `json:"-"`
	// Abandon deletes the object and leaves the cloud resource.
	Abandon bool `json:"-"`
	// NeverStarted is set for a recreate that is safe only while the live object stays exactly as it was seen.
	NeverStarted bool `json:"-"`

	// admitted is the object as the dry run returned it.
	admitted *kube.Object
}

func newChange(action Action, ref kube.Ref) *Change {
	return &Change{Action: action, Object: ref.String(), Ref: ref, Fields: []FieldChange{}}
}

// Writes reports whether apply sends the object.
func (c *Change) Writes() bool {
	return c.Action == Create || c.Action == Update || c.Action == Recreate || c.Action == Unchanged && c.Adopt
}

// Plan is every change, with what stands in its way.
type Plan struct {
	finding.Log
	Changes []*Change
	// Inventory is nil for a plan that was made without a cluster.
	Inventory *inventory.Inventory
	// Forget lists the inventory's entries whose objects are gone, or are no longer ours.
	Forget []manifest.ID
}

// Count counts the changes with one of the actions.
func Count(changes []*Change, actions ...Action) int {
	count := 0
	for _, change := range changes {
		if slices.Contains(actions, change.Action) {
			count++
		}
	}
	return count
}

// Differs reports whether the cluster is other than the source says.
func (p *Plan) Differs() bool { return Count(p.Changes, Unchanged) < len(p.Changes) }

// Writes reports whether applying would change any object.
func (p *Plan) Writes() bool {
	return slices.ContainsFunc(p.Changes, func(c *Change) bool { return c.Writes() || c.Action == Delete })
}
