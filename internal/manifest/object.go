// Package manifest reads YAML into objects that remember where each field was written.
package manifest

import (
	"encoding/json"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kfgke/kfgke/internal/finding"
)

// ID names an object whatever its API version.
type ID struct {
	Group     string `json:"group"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

// NewID builds an ID from the fields of a manifest.
func NewID(apiVersion, kind, namespace, name string) ID {
	group, _, grouped := strings.Cut(apiVersion, "/")
	if !grouped {
		group = ""
	}
	return ID{Group: group, Kind: kind, Namespace: namespace, Name: name}
}

// String is the form used in findings: Kind/namespace/name.
func (id ID) String() string {
	if id.Namespace == "" {
		return id.Short()
	}
	return id.Kind + "/" + id.Namespace + "/" + id.Name
}

// Short is the form that flags take: Kind/name.
func (id ID) Short() string { return id.Kind + "/" + id.Name }

// IsNamedBy reports whether a flag's KIND/NAME or KIND/NAMESPACE/NAME means this object.
func (id ID) IsNamedBy(text string) bool {
	return strings.EqualFold(text, id.Short()) || strings.EqualFold(text, id.String())
}

// Is reports whether the object is of the given group and kind.
func (id ID) Is(group, kind string) bool { return id.Group == group && id.Kind == kind }

// Layer is one document that wrote some of an object's fields.
type Layer struct {
	File string
	Root *yaml.Node
	// Common marks what a kustomization sets on all its objects. It is blamed only for a
	// value that it really holds.
	Common bool
}

// Object is a rendered manifest. Its layers are the resource file, then each patch in order.
type Object struct {
	ID
	APIVersion string
	Node       *yaml.Node
	Layers     []Layer
}

// NewObject wraps a rendered document.
func NewObject(node *yaml.Node, layers ...Layer) *Object {
	apiVersion := Text(node, "apiVersion")
	name := Text(node, "metadata", "name")
	if name == "" {
		name = Text(node, "metadata", "generateName")
	}
	return &Object{
		ID:         NewID(apiVersion, Text(node, "kind"), Text(node, "metadata", "namespace"), name),
		APIVersion: apiVersion, Node: node, Layers: layers,
	}
}

// SetNamespace moves the object; "" makes it cluster-scoped.
func (o *Object) SetNamespace(namespace string) {
	o.Namespace = namespace
	o.Node = Clone(o.Node) // a layer may share the tree
	if namespace == "" {
		Remove(Child(o.Node, "metadata"), "namespace")
		return
	}
	Set(o.Node, String(namespace), "metadata", "namespace")
}

// Root returns the whole object as a field.
func (o *Object) Root() Field { return Field{Object: o, Node: o.Node} }

// At returns the field at a dotted path, whether or not it exists.
func (o *Object) At(dotted string) Field { return o.Root().At(dotted) }

// Annotation returns one annotation.
func (o *Object) Annotation(key string) Field { return o.At("metadata.annotations").Key(key) }

// Pos is where the object starts.
func (o *Object) Pos() finding.Pos { return o.Root().Pos() }

// Map returns the object as JSON values.
func (o *Object) Map() map[string]any {
	fields, _ := Value(o.Node).(map[string]any)
	return fields
}

// Decode fills a typed value from a field. Fields that the type lacks are ignored.
func (f Field) Decode(into any) error {
	if !f.Exists() {
		return nil
	}
	data, err := json.Marshal(Value(f.Node))
	if err != nil {
		return fmt.Errorf("encode %s: %w", f.Path, err)
	}
	return json.Unmarshal(data, into)
}

// Unwrap replaces each List, as kubectl get prints it, by its items.
func Unwrap(docs []*yaml.Node) []*yaml.Node {
	var flat []*yaml.Node
	for _, doc := range docs {
		if items := Child(doc, "items"); items != nil && strings.HasSuffix(Text(doc, "kind"), "List") {
			flat = append(flat, Unwrap(Elements(items))...)
		} else {
			flat = append(flat, doc)
		}
	}
	return flat
}

// LocalConfig is the annotation on documents that configure tools and are never applied.
const LocalConfig = "config.kubernetes.io/local-config"

// IsLocalConfig reports whether a document is never applied.
func IsLocalConfig(doc *yaml.Node) bool {
	value := Child(doc, "metadata", "annotations", LocalConfig)
	return value != nil && value.Value != "false"
}
