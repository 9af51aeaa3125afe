package inventory

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kfgke/kfgke/internal/engine/tree"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/shell"
)

const (
	// Label carries the inventory's ID on each object. With the / it stays out of a cloud's own labels.
	Label = "kfgke.dev/inventory"
	// NamespaceAnnotation carries the inventory's namespace, on an object that lies outside it.
	NamespaceAnnotation = "kfgke.dev/inventory-namespace"
)

// Mark says in a body whose it is.
func (i *Inventory) Mark(body tree.Tree) {
	tree.Set(body, i.ID, "metadata", "labels", Label)
	tree.Set(body, nil, "metadata", "annotations", NamespaceAnnotation)
	if tree.Text(body, "metadata", "namespace") != i.Namespace {
		tree.Set(body, i.Namespace, "metadata", "annotations", NamespaceAnnotation)
	}
}

// Owns reports whether this folder applied this very object. An entry without a UID is one
// whose run was killed just after the create, and then the label vouches for it.
func (i *Inventory) Owns(live *kube.Object) bool {
	entry, listed := i.Entries[live.ID()]
	sameHome := cmp.Or(live.Annotations[NamespaceAnnotation], i.Namespace) == i.Namespace
	return listed && live.Labels[Label] == i.ID && sameHome && (entry.UID == "" || entry.UID == string(live.UID))
}

// Namesakes are the inventories with the same ID in other namespaces.
type Namesakes struct {
	Inventories []*Inventory
	// Partial is set if not every namespace could be searched. Unread were tried by name, and could not be read.
	Partial bool
	Unread  []string
}

// Namesakes searches every namespace, or failing that the given ones.
func (h Home) Namesakes(ctx context.Context, namespaces []string) (found Namesakes, _ error) {
	query := kube.Query{Type: kube.ConfigMaps, Labels: Label + "=" + h.ID, Fields: "metadata.name=" + h.Name()}
	stored, err := h.Client.List(ctx, query)
	if found.Partial = apierrors.IsForbidden(err); found.Partial {
		stored, found.Unread, err = h.lookIn(ctx, namespaces)
	}
	for _, live := range stored {
		if live.Namespace == h.Namespace {
			continue
		}
		// What cannot be read lists nothing, and still shows that there is such an inventory.
		other, _ := Home{ID: h.ID, Namespace: live.Namespace}.Open(live)
		found.Inventories = append(found.Inventories, other)
	}
	return found, err
}

func (h Home) lookIn(ctx context.Context, namespaces []string) (stored []*kube.Object, unread []string, _ error) {
	for _, namespace := range namespaces {
		if namespace == "" || namespace == h.Namespace {
			continue
		}
		switch live, err := h.Client.Get(ctx, kube.ConfigMaps, namespace, h.Name()); {
		case apierrors.IsForbidden(err):
			unread = append(unread, namespace)
		case err != nil:
			return nil, nil, err
		case live != nil:
			stored = append(stored, live)
		}
	}
	return stored, unread, nil
}

// Owner returns the namespace of the namesake that owns an object, or "".
func (n Namesakes) Owner(live *kube.Object) string {
	for _, other := range n.Inventories {
		if other.Owns(live) {
			return other.Namespace
		}
	}
	return ""
}

// OtherOwner names the inventory that an object belongs to, as --inventory takes it. It
// returns "" if it is ours or nobody's.
func (i *Inventory) OtherOwner(live *kube.Object, namesakes Namesakes) string {
	id, namespace := live.Labels[Label], live.Annotations[NamespaceAnnotation]
	switch {
	case id == "" || i.Owns(live):
		return ""
	case id != i.ID:
		return id
	case namespace == "" && slices.Contains(namesakes.Unread, live.Namespace):
		namespace = live.Namespace
	}
	if namespace = cmp.Or(namespace, namesakes.Owner(live), i.Namespace); namespace == i.Namespace {
		return ""
	}
	return namespace + "/" + id
}

// ReleaseCommand takes an object out of its inventory, and changes nothing else.
func ReleaseCommand(id manifest.ID) string {
	kind := strings.TrimSuffix(id.Kind+"."+id.Group, ".")
	return fmt.Sprintf("kubectl label -n %s %s %s-", cmp.Or(id.Namespace, "default"), shell.Word(kind+"/"+id.Name), Label)
}
