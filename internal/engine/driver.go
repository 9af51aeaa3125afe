// Package engine holds the questions that planning, deleting and waiting ask about an object.
// The packages below it know objects and the API server, and no cloud: drivers answer for each family of kinds.
package engine

import (
	"context"
	"slices"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// Driver knows one family of kinds. None of its methods does I/O; a driver that can is also an Investigator.
type Driver interface {
	// Handles reports whether an object is of the family.
	Handles(manifest.ID) bool
	Relations
	Edits
	Reader
}

// Relations says how objects stand to each other, and what deleting one loses.
type Relations interface {
	// Link gives the family's nodes their identities, and adds the links that the driver knows of.
	Link(*Graph)
	// Order adds what must be ready first, though no link says so.
	Order(*Graph)
	// Worth says what is lost with an object of the kind.
	Worth(manifest.ID) Worth
	// Abandonment returns the annotations under which deleting an object leaves its resource.
	// It is nil where the object is the resource.
	Abandonment(manifest.ID) map[string]string
	// Abandons reports whether the resource is meant to outlive the object.
	Abandons(*manifest.Object) bool
	// Untouched reports whether no controller has got as far as the resource, so that deleting the object loses nothing.
	Untouched(live *kube.Object) bool
	// Searches says where to look for what the family's going objects could hold or be used by, and for the
	// objects of its own that could link to those of any family.
	Searches(going []*kube.Object, served []kube.Served) []Search
}

// Edits says what writing an object does.
type Edits interface {
	// Prepare fits a body to the live object, which is nil for a new one: it keeps what cannot change.
	Prepare(edit *Edit) []finding.Finding
	// Controllers names the field managers that only fill in what the source left out.
	Controllers() []string
	// StoresAsSent reports whether the server leaves the family's values as they are sent. If not, only a dry run
	// can tell what an edit changes.
	StoresAsSent() bool
	// Effects gives each changed field its effect, and explains them. An error blocks the change.
	Effects(edit *Edit) []finding.Finding
	// Replacement advises how to change what cannot be edited.
	Replacement(manifest.ID) string
	// Review says what a reviewer must know of the family's changes, and which fields of a new object matter.
	// The graph holds each object as it will be, and the deleted ones as they are.
	Review(changes []*Change, graph *Graph) []finding.Finding
}

// Reader says what an object's status and Events mean.
type Reader interface {
	Observe(live *kube.Object) Observation
	// TryReason is the reason of the Event that each of the controller's tries leaves. Without one, no Events are read.
	TryReason() string
	// ReadEvent returns the failure that a Warning Event reports, or nil.
	ReadEvent(id manifest.ID, reason, message string) *Failure
	// ExplainFailedCreate is the failure of an object that is ready only because a broken resource exists.
	ExplainFailedCreate(id manifest.ID, message string) Failure
}

// Investigator is a driver that can look past the objects, at their controller and at the resources themselves.
// Each call is bounded.
type Investigator interface {
	// Confirms reports whether Confirm can ask about an object.
	Confirms(manifest.ID) bool
	// Confirm asks whether the resource is as the change declares it.
	Confirm(ctx context.Context, change *Change, live *kube.Object) Confirmation
	// Activity says what is being done to the resource, or "".
	Activity(ctx context.Context, change *Change, live *kube.Object) string
	// WhySilent returns the reasons why nothing acts on an object, and on the others of its namespace.
	WhySilent(ctx context.Context, live *kube.Object) []finding.Finding
	// Adoptions notes the creates that would take an existing resource over.
	Adoptions(ctx context.Context, changes []*Change) finding.Log
	// Unconfirmed lists what a wait for the changes cannot see.
	Unconfirmed(changes []*Change) finding.Log
}

// Drivers are asked in order. The last one handles every kind.
type Drivers []Driver

// Of returns the driver of an object.
func (d Drivers) Of(id manifest.ID) Driver {
	return d[d.indexOf(id)]
}

func (d Drivers) indexOf(id manifest.ID) int {
	return slices.IndexFunc(d, func(driver Driver) bool { return driver.Handles(id) })
}

// Review hands each driver the changes of its family.
func (d Drivers) Review(changes []*Change, graph *Graph) (found []finding.Finding) {
	for i, own := range byFamily(d, changes, func(change *Change) manifest.ID { return change.Ref.ID }) {
		found = append(found, d[i].Review(own, graph)...)
	}
	return found
}

// Searches hands each driver the going objects of its family.
func (d Drivers) Searches(going []*kube.Object, served []kube.Served) (searches []Search) {
	for i, own := range byFamily(d, going, (*kube.Object).ID) {
		searches = append(searches, d[i].Searches(own, served)...)
	}
	return searches
}

func byFamily[T any](d Drivers, items []T, idOf func(T) manifest.ID) [][]T {
	families := make([][]T, len(d))
	for _, item := range items {
		i := d.indexOf(idOf(item))
		families[i] = append(families[i], item)
	}
	return families
}

// CanAbandon reports whether an object stands for a resource that can outlive it.
func (d Drivers) CanAbandon(id manifest.ID) bool { return d.Of(id).Abandonment(id) != nil }

// Worth says what is lost with an object.
func (d Drivers) Worth(id manifest.ID) Worth { return d.Of(id).Worth(id) }

// InvestigatorOf returns the driver of an object if it can do I/O, or else nil.
func (d Drivers) InvestigatorOf(id manifest.ID) Investigator {
	investigator, _ := d.Of(id).(Investigator)
	return investigator
}

// Investigators returns the drivers that can do I/O.
func (d Drivers) Investigators() (all []Investigator) {
	for _, driver := range d {
		if investigator, can := driver.(Investigator); can {
			all = append(all, investigator)
		}
	}
	return all
}

// Worth is what is lost with an object.
type Worth int

const (
	// Unknown is every kind that no table lists. It is treated as storage.
	Unknown Worth = iota
	// Safe can be made again from its manifest.
	Safe
	// Login is safe to prune, but stays as long as the storage that it opens.
	Login
	// Storage holds data that no manifest brings back.
	Storage
	// Cluster runs work, which may use any other resource without referring to it.
	Cluster
	// Container holds objects that others may have applied.
	Container
)

// SafeToPrune reports whether an object may go without being named.
func (w Worth) SafeToPrune() bool { return w == Safe || w == Login }

// Search is one list that the gate reads. No namespace means all.
type Search struct {
	Type      kube.Type
	Namespace string
	// RequiredBy is an object that is kept if the list cannot be read. Without one, the list is reported as skipped.
	RequiredBy manifest.ID
}
