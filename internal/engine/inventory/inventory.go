// Package inventory keeps, in the management namespace, the list of what a folder has applied,
// and the lock that keeps two writers apart.
package inventory

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

const (
	// Label carries the inventory's id on each object. With the / it stays out of Google Cloud.
	Label = "kfgke.dev/inventory"
	// Format is the version of what is stored. A newer one is refused, never rewritten.
	Format = 1

	dataKey = "inventory.json"
)

// Entry is one applied object.
type Entry struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name"`
	// UID is empty from just before the object is created until it has been seen.
	UID string `json:"uid,omitempty"`
	// Suspect is the failure after which this UID's Ready cannot be believed.
	Suspect string `json:"suspect,omitempty"`
}

// Ref points at the entry's object.
func (e Entry) Ref() kube.Ref {
	return kube.Ref{ID: manifest.NewID(e.APIVersion, e.Kind, e.Namespace, e.Name), APIVersion: e.APIVersion}
}

type stored struct {
	Format  int     `json:"format"`
	Objects []Entry `json:"objects"`
}

// Inventory is one folder's list.
type Inventory struct {
	ID, Namespace string
	Entries       map[manifest.ID]Entry

	live  *kube.Object
	saved map[manifest.ID]Entry
}

// Name is the name of the ConfigMap and of the Lease.
func (i *Inventory) Name() string { return "kfgke-inventory-" + i.ID }

// Load reads an inventory; one that does not exist is empty.
func Load(ctx context.Context, client *kube.Client, id, namespace string) (*Inventory, error) {
	inventory := &Inventory{ID: id, Namespace: namespace, Entries: map[manifest.ID]Entry{}}
	var err error
	if inventory.live, err = client.Get(ctx, kube.ConfigMaps, namespace, inventory.Name()); err != nil || inventory.live == nil {
		return inventory, err
	}
	var content stored
	err = json.Unmarshal([]byte(kube.As[corev1.ConfigMap](inventory.live).Data[dataKey]), &content)
	switch {
	case content.Format > Format:
		return nil, finding.Errorf(rule.InventoryInvalid, "the inventory %s/%s has format %d, and this kfgke reads %d", namespace, inventory.Name(), content.Format, Format).WithFix("upgrade kfgke")
	case err != nil || content.Format < 1:
		return nil, finding.Errorf(rule.InventoryInvalid, "the ConfigMap %s/%s is not a readable inventory", namespace, inventory.Name()).
			WithFix("restore it, or delete it: the next apply lists the source's objects again, and forgets only orphans")
	}
	for _, entry := range content.Objects {
		inventory.Entries[entry.Ref().ID] = entry
	}
	inventory.saved = maps.Clone(inventory.Entries)
	return inventory, nil
}

// Version changes whenever the stored inventory does.
func (i *Inventory) Version() string {
	if i.live == nil {
		return ""
	}
	return i.live.ResourceVersion
}

// Sorted lists the entries in a fixed order.
func (i *Inventory) Sorted() []Entry {
	return slices.SortedFunc(maps.Values(i.Entries), func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.APIVersion, b.APIVersion))
	})
}

// Owns reports whether this folder applied this very object. An entry without a UID is one
// whose run was killed just after the create, and then the label vouches for it.
func (i *Inventory) Owns(live *kube.Object) bool {
	entry, listed := i.Entries[live.ID()]
	return listed && live.Labels[Label] == i.ID && (entry.UID == "" || entry.UID == string(live.UID))
}

// Record lists an object. An empty uid announces one that is about to be created.
func (i *Inventory) Record(ref kube.Ref, uid string) {
	entry := Entry{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: ref.Namespace, Name: ref.Name, UID: uid}
	if old := i.Entries[ref.ID]; old.UID == uid {
		entry.Suspect = old.Suspect
	}
	i.Entries[ref.ID] = entry
}

// Changed reports whether there is anything to save.
func (i *Inventory) Changed() bool { return !maps.Equal(i.Entries, i.saved) }

// Save stores the entries, unless someone else has since the last read. An empty inventory is removed.
func (i *Inventory) Save(ctx context.Context, client *kube.Client) error {
	if !i.Changed() {
		return nil
	}
	if len(i.Entries) == 0 {
		err := client.Delete(ctx, i.live, true, kube.Write{})
		if err == nil {
			i.live, i.saved = nil, nil
		}
		return err
	}
	content, err := json.Marshal(stored{Format: Format, Objects: i.Sorted()})
	if err != nil {
		return err
	}
	live, err := client.Save(ctx, kube.ConfigMaps, &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{Name: i.Name(), Namespace: i.Namespace, ResourceVersion: i.Version(), Labels: map[string]string{Label: i.ID}},
		Data:       map[string]string{dataKey: string(content)},
	})
	if err == nil {
		i.live, i.saved = live, maps.Clone(i.Entries)
	}
	return err
}
