package inventory

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

const (
	// Format is the newest version of what is stored. A newer one is refused, never rewritten.
	// Format 2 adds parts and compression. It is written only where those are needed, so that
	// release 1 can share every other inventory.
	Format = 2

	dataKey       = "inventory.json"
	compressedKey = "objects.json.gz"

	// A ConfigMap holds 1 MiB. The rest is room for failed creates, which are noted during a run.
	compressAbove = 768 << 10
	largest       = 900 << 10
	// largestExpanded bounds what a damaged ConfigMap can expand to.
	largestExpanded = 64 << 20
)

type stored struct {
	Format  int     `json:"format"`
	Objects []Entry `json:"objects,omitempty"`
}

// Load reads the inventory; one that does not exist is empty.
func (h Home) Load(ctx context.Context) (*Inventory, error) {
	live, err := h.Client.Get(ctx, kube.ConfigMaps, h.Namespace, h.Name())
	if err != nil {
		return nil, err
	}
	return h.Open(live)
}

// Open reads a ConfigMap, which may be nil. With an error, the inventory is empty.
func (h Home) Open(live *kube.Object) (*Inventory, error) {
	opened := &Inventory{Home: h, Entries: map[manifest.ID]Entry{}, live: live}
	if live == nil {
		return opened, nil
	}
	content, err := decode(kube.As[corev1.ConfigMap](live))
	switch {
	case content.Format > Format:
		return opened, finding.Errorf(rule.InventoryInvalid, "the inventory %s/%s has format %d, and this kfgke reads %d",
			h.Namespace, h.Name(), content.Format, Format).WithFix("upgrade kfgke")
	case err != nil || content.Format < 1:
		return opened, finding.Errorf(rule.InventoryInvalid, "the ConfigMap %s/%s is not a readable inventory",
			h.Namespace, h.Name()).WithFix("restore it. Without it, the next apply starts a new one, and forgets only orphans")
	}
	for _, entry := range content.Objects {
		opened.Entries[entry.Ref().ID] = entry
	}
	opened.saved = maps.Clone(opened.Entries)
	return opened, nil
}

func decode(configMap corev1.ConfigMap) (content stored, _ error) {
	compressed := configMap.BinaryData[compressedKey]
	if err := json.Unmarshal([]byte(configMap.Data[dataKey]), &content); err != nil || compressed == nil {
		return content, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(compressed))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(reader, largestExpanded)).Decode(&content.Objects)
	}
	return content, err
}

// encode returns the ConfigMap, and the size that counts against its limit.
func (i *Inventory) encode() (*corev1.ConfigMap, int) {
	content := stored{Format: 1, Objects: i.Sorted()}
	if slices.ContainsFunc(content.Objects, func(entry Entry) bool { return entry.Part }) {
		content.Format = Format
	}
	configMap := &corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: kube.ConfigMaps.APIVersion, Kind: kube.ConfigMaps.Kind},
		ObjectMeta: metav1.ObjectMeta{
			Name: i.Name(), Namespace: i.Namespace, ResourceVersion: i.Version(), Labels: map[string]string{Label: i.ID},
		},
	}
	// Strings always encode, and a buffer takes every write.
	text, _ := json.Marshal(content)
	var compressed bytes.Buffer
	if len(text) > compressAbove {
		writer := gzip.NewWriter(&compressed)
		_ = json.NewEncoder(writer).Encode(content.Objects)
		_ = writer.Close()
		configMap.BinaryData = map[string][]byte{compressedKey: compressed.Bytes()}
		text, _ = json.Marshal(stored{Format: Format})
	}
	configMap.Data = map[string]string{dataKey: string(text)}
	return configMap, len(text) + compressed.Len()
}

// CheckRoom returns a finding if the inventory could not also list these objects.
func (i *Inventory) CheckRoom(refs []kube.Ref) error {
	trial := &Inventory{Home: i.Home, Entries: maps.Clone(i.Entries)}
	// UIDs compress badly, so each new object gets one that is as random as a real one.
	random := rand.New(rand.NewPCG(1, 1))
	for _, ref := range refs {
		if trial.Entries[ref.ID].UID == "" {
			trial.Entries[ref.ID] = entryOf(ref, fmt.Sprintf("%016x-%016x-4-a", random.Uint64(), random.Uint64()))
		}
	}
	if _, size := trial.encode(); size > largest && !maps.Equal(trial.Entries, i.Entries) {
		return finding.Errorf(rule.LimitExceeded, "the inventory would list %d objects in %d KiB, and has room for %d KiB",
			len(trial.Entries), size>>10, largest>>10).
			WithFix("split the source into folders, each with its own inventory, or shorten the names")
	}
	return nil
}

// Version changes whenever the stored inventory does. It is empty if there is none.
func (i *Inventory) Version() string {
	if i.live == nil {
		return ""
	}
	return i.live.ResourceVersion
}

// UID is the stored inventory's, or "".
func (i *Inventory) UID() string {
	if i.live == nil {
		return ""
	}
	return string(i.live.UID)
}

// Save stores the entries, unless someone else has since the last read. An empty inventory is removed.
func (i *Inventory) Save(ctx context.Context) (err error) {
	var live *kube.Object
	switch {
	case !i.Changed():
		return nil
	case len(i.Entries) == 0:
		err = i.Discard(ctx, i.Client, i.live)
	default:
		configMap, _ := i.encode()
		live, err = i.Client.Save(ctx, kube.ConfigMaps, configMap)
	}
	// A write whose answer was lost is sent again, and conflicts with itself.
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		if current, loadErr := i.Load(ctx); loadErr == nil && maps.Equal(current.Entries, i.Entries) {
			live, err = current.live, nil
		}
	}
	if err == nil {
		i.live, i.saved = live, maps.Clone(i.Entries)
	}
	return err
}
