package plan

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kfgke/kfgke/internal/engine/inventory"
	"github.com/kfgke/kfgke/internal/manifest"
)

// Tree is an object of any kind as JSON values. Its shape is not known: the engine takes every kind.
type Tree = map[string]any

// treeOf copies a value through JSON, so that numbers compare alike wherever they came from.
func treeOf(value any) Tree {
	var tree Tree
	if data, err := json.Marshal(value); err == nil {
		_ = json.Unmarshal(data, &tree) // what was just encoded decodes
	}
	return tree
}

func valueAt(tree Tree, keys ...string) any {
	var value any = tree
	for _, key := range keys {
		parent, _ := value.(Tree)
		value = parent[key]
	}
	return value
}

func textAt(tree Tree, keys ...string) string {
	text, _ := valueAt(tree, keys...).(string)
	return text
}

// setAt sets a value, or removes the key for nil.
func setAt(tree Tree, value any, keys ...string) {
	for _, key := range keys[:len(keys)-1] {
		child, ok := tree[key].(Tree)
		if !ok {
			if value == nil {
				return
			}
			child = Tree{}
			tree[key] = child
		}
		tree = child
	}
	if last := keys[len(keys)-1]; value == nil {
		delete(tree, last)
	} else {
		tree[last] = value
	}
}

// overlay writes the wanted values over a tree, as server-side apply does with a custom resource.
func overlay(tree, wanted Tree) {
	for key, value := range wanted {
		from, isMap := value.(Tree)
		if onto, both := tree[key].(Tree); isMap && both {
			overlay(onto, from)
		} else {
			tree[key] = value
		}
	}
}

// content is what a person declares of an object: no status, and none of the server's or our own bookkeeping.
func content(object Tree) Tree {
	tree := treeOf(object)
	metadata := Tree{}
	for key, noise := range map[string]string{"labels": inventory.Label, "annotations": corev1.LastAppliedConfigAnnotation} {
		values, _ := valueAt(tree, "metadata", key).(Tree)
		if delete(values, noise); len(values) > 0 {
			metadata[key] = values
		}
	}
	for _, key := range []string{"apiVersion", "kind", "status", "metadata"} {
		delete(tree, key)
	}
	if len(metadata) > 0 {
		tree["metadata"] = metadata
	}
	return tree
}

// compare lists the leaves that differ. A list of plain values is one leaf.
func compare(path manifest.Path, before, after any) []FieldChange {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	var changes []FieldChange
	oldMap, wasMap := before.(Tree)
	newMap, isMap := after.(Tree)
	oldItems, newItems := objectsIn(before), objectsIn(after)
	switch {
	case (wasMap || before == nil) && (isMap || after == nil) && len(oldMap)+len(newMap) > 0:
		keys := slices.AppendSeq(slices.Collect(maps.Keys(oldMap)), maps.Keys(newMap))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			changes = append(changes, compare(path.With(key), oldMap[key], newMap[key])...)
		}
	case len(oldItems)+len(newItems) > 0:
		for i := range max(len(oldItems), len(newItems)) {
			changes = append(changes, compare(path.With(manifest.Index(i)), itemAt(before, i), itemAt(after, i))...)
		}
	default:
		changes = []FieldChange{{Field: path.String(), From: before, To: after, Path: path}}
	}
	return changes
}

func objectsIn(value any) []any {
	if _, isMap := itemAt(value, 0).(Tree); isMap {
		return value.([]any)
	}
	return nil
}

func itemAt(list any, i int) any {
	if items, _ := list.([]any); i < len(items) {
		return items[i]
	}
	return nil
}

// firstMissing names a wanted value that a live tree lacks or contradicts. The live one may hold more fields, but not more items.
func firstMissing(wanted, live any) (string, bool) {
	for _, change := range compare(nil, live, wanted) {
		if change.To != nil {
			return change.Field, true
		}
		for i, step := range change.Path {
			if _, isIndex := manifest.IndexOf(step); isIndex && follow(wanted, change.Path[:i]) != nil && follow(wanted, change.Path[:i+1]) == nil {
				return change.Path[:i].String(), true
			}
		}
	}
	return "", false
}

// pattern spells a path as the tables do: spec.nodeConfig.taint[].key.
func pattern(path manifest.Path) string {
	var text strings.Builder
	for i, step := range path {
		if _, isIndex := manifest.IndexOf(step); isIndex {
			text.WriteString("[]")
			continue
		}
		if i > 0 {
			text.WriteByte('.')
		}
		text.WriteString(step)
	}
	return text.String()
}

// under reports whether a path is the table's entry or lies in it.
func under(path manifest.Path, entry string) bool {
	rest, ok := strings.CutPrefix(pattern(path), entry)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// follow is valueAt for a path that may lead through lists.
func follow(value any, path manifest.Path) any {
	for _, step := range path {
		if i, isIndex := manifest.IndexOf(step); isIndex {
			value = itemAt(value, i)
		} else {
			parent, _ := value.(Tree)
			value = parent[step]
		}
	}
	return value
}

// Show writes a field's value on one line.
func Show(value any) string {
	switch value {
	case nil:
		return "(unset)"
	case manifest.Hidden:
		return manifest.Hidden
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // JSON values always encode
	return strings.TrimSpace(text.String())
}
