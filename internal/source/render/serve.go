package render

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kfgke/kfgke/internal/manifest"
)

// markerPrefix starts the annotations that tell, after the build, which documents made an object.
const markerPrefix = "render.kfgke.dev/"

// servedFS shows kustomize the tree as the walk left it: generated, with setters applied and
// markers added. Whatever the walk did not touch comes from disk.
type servedFS struct {
	filesys.FileSystem
	tree *tree
	part shard
}

func (s servedFS) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	if s.tree.files[path] == nil {
		path = resolve(path)
	}
	switch {
	case path == s.tree.baseDir:
		return filesys.ConfirmedDir(path), "", nil
	case s.tree.files[path] != nil:
		return filesys.ConfirmedDir(filepath.Dir(path)), filepath.Base(path), nil
	}
	return s.FileSystem.CleanedAbs(path)
}

func (s servedFS) ReadFile(path string) ([]byte, error) {
	if s.tree.files[path] == nil && !isKustomizationName(path) {
		path = resolve(path)
	}
	if k := s.tree.kustomizations[filepath.Dir(path)]; k != nil && k.path == path {
		return manifest.Encode(k.served(s.part))
	}
	f := s.tree.files[path]
	if f == nil || !f.checked {
		s.tree.reaching.Lock()
		defer s.tree.reaching.Unlock()
		s.tree.reached[path] = true
		return manifest.ReadFile(path, path)
	}
	var docs []*yaml.Node
	for _, doc := range f.docs {
		if s.part.has(doc) {
			docs = append(docs, doc.served())
		}
	}
	return manifest.Encode(docs...)
}

func (doc *document) served() *yaml.Node {
	marker := markerPrefix + strconv.Itoa(doc.marker)
	if doc.patch == nil || doc.patch.operations == nil {
		root := manifest.Plain(doc.Root)
		if annotations := manifest.Child(root, "metadata", "annotations"); manifest.IsNull(annotations) || annotations.Kind == yaml.MappingNode {
			manifest.Set(root, manifest.String("x"), "metadata", "annotations", marker)
		}
		return root
	}
	add := manifest.Mapping()
	manifest.Set(add, manifest.String("add"), "op")
	manifest.Set(add, manifest.String("/metadata/annotations/"+strings.ReplaceAll(marker, "/", "~1")), "path")
	manifest.Set(add, manifest.String("x"), "value")
	operations := manifest.Plain(doc.patch.operations)
	operations.Content = slices.Insert(operations.Content, 0, add)
	return operations
}

// served is the kustomization without its unusable entries, and with each patch read from its own copy.
func (k *kustomization) served(part shard) *yaml.Node {
	root := manifest.Plain(k.Node)
	for key, list := range manifest.Pairs(k.Node) {
		if list.Kind != yaml.SequenceNode {
			continue
		}
		copied := manifest.Child(root, key.Value)
		var kept []*yaml.Node
		for i, entry := range copied.Content {
			f := k.entries[list.Content[i]]
			switch {
			case f != nil && !slices.ContainsFunc(f.docs, part.has):
				continue
			case f == nil || f.docs[0].patch == nil:
			case entry.Kind == yaml.ScalarNode && key.Value == "patchesStrategicMerge":
				entry = manifest.String(filepath.Base(f.path))
			default:
				if entry.Kind != yaml.MappingNode {
					entry = manifest.Mapping()
				}
				manifest.Remove(entry, "patch")
				manifest.Set(entry, manifest.String(filepath.Base(f.path)), "path")
			}
			kept = append(kept, entry)
		}
		copied.Content = kept
	}
	if manifest.IsNull(manifest.Child(root, "resources")) {
		manifest.Set(root, &yaml.Node{Kind: yaml.SequenceNode}, "resources") // kustomize refuses a file with no field left
	}
	return root
}

func (t *tree) markersOf(node *yaml.Node) (markers []int) {
	for key := range manifest.Pairs(manifest.Child(node, "metadata", "annotations")) {
		if number, isMarker := strings.CutPrefix(key.Value, markerPrefix); isMarker {
			if marker, err := strconv.Atoi(number); err == nil && marker >= 0 && marker < len(t.marked) {
				markers = append(markers, marker)
			}
		}
	}
	slices.Sort(markers)
	return markers
}

// object rebuilds an object's layers from its markers, and removes them.
func (t *tree) object(node *yaml.Node) *manifest.Object {
	metadata := manifest.Child(node, "metadata")
	annotations := manifest.Child(metadata, "annotations")
	o := manifest.NewObject(node)
	var patches []manifest.Layer
	for _, marker := range t.markersOf(node) {
		manifest.Remove(annotations, markerPrefix+strconv.Itoa(marker))
		if doc := t.marked[marker]; doc.patch == nil {
			o.Layers = append(o.Layers, doc.Layer)
		} else {
			doc.patch.matched = true
			patches = append(patches, doc.Layer)
		}
	}
	if annotations != nil && len(annotations.Content) == 0 {
		manifest.Remove(metadata, "annotations")
	}
	if o.Layers == nil {
		o.Layers = t.unmarkedOrigin(o)
	}
	o.Layers = slices.Concat(o.Layers, patches, t.commonLayers)
	return o
}

// unmarkedOrigin places an object that a generator made, or whose marker a patch replaced.
func (t *tree) unmarkedOrigin(o *manifest.Object) []manifest.Layer {
	var layers []manifest.Layer
	for _, doc := range t.marked {
		if doc.patch == nil && manifest.Text(doc.Root, "kind") == o.Kind && manifest.Text(doc.Root, "metadata", "name") == o.Name ||
			doc.patch != nil && doc.patch.erases && layers != nil {
			layers = append(layers, doc.Layer)
		}
	}
	if layers == nil {
		return []manifest.Layer{{File: t.shown(t.kustomizationIn(t.root)), Root: &yaml.Node{Line: 1}}}
	}
	return layers
}
