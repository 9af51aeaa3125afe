package plan

import (
	"regexp"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/engine/tree"
	"github.com/kfgke/kfgke/internal/manifest"
)

// hideSecrets masks the values that are secret by their place, and the object's secrets inside other values.
func hideSecrets(id manifest.ID, changes []engine.FieldChange, trees ...tree.Tree) {
	if len(changes) == 0 {
		return
	}
	var finder manifest.SecretFinder
	var versions []*manifest.Object
	finder.AddName(id.Name)
	finder.AddName(id.Namespace)
	for _, version := range trees {
		versions = append(versions, &manifest.Object{ID: id, Node: manifest.NodeOf(version)})
		finder.Add(id.Kind, versions[len(versions)-1].Node)
	}
	mask{secrets: finder.Secrets(), isSecret: func(path manifest.Path) bool {
		secret := manifest.IsSecret(id, path)
		for _, version := range versions {
			secret = secret || version.Root().Follow(path).IsSecret()
		}
		return secret
	}}.changes(changes)
}

// hideSourceSecrets masks the secrets of a whole source, which one object may have from another.
func hideSourceSecrets(changes []*engine.Change, secrets *manifest.Secrets) {
	for _, change := range changes {
		mask{secrets: secrets, isSecret: func(manifest.Path) bool { return false }}.changes(change.Fields)
	}
}

type mask struct {
	secrets  *manifest.Secrets
	isSecret func(manifest.Path) bool
}

func (m mask) changes(changes []engine.FieldChange) {
	for i := range changes {
		change := &changes[i]
		change.From, change.To = m.value(change.Path, change.From), m.value(change.Path, change.To)
		if change.To == manifest.Hidden && change.From != nil { // the source no longer knows the old secret
			change.From = manifest.Hidden
		}
		if !manifest.IsPlainKey(change.Path[len(change.Path)-1]) {
			change.Field = m.secrets.HideEverywhere(change.Field)
		}
	}
}

// value returns a masked copy: the value itself is part of what apply sends.
func (m mask) value(path manifest.Path, value any) any {
	if value == nil {
		return nil
	}
	if value == manifest.Hidden || m.isSecret(path) {
		return manifest.Hidden
	}
	switch value := value.(type) {
	case string:
		return m.secrets.HideInValue(manifest.HideCredentials(value))
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = m.value(path.With(manifest.Index(i)), item)
		}
		return items
	case tree.Tree:
		fields := tree.Tree{}
		for key, field := range value {
			fields[key] = m.value(path.With(key), field)
		}
		return fields
	}
	return value
}

// illTyped is how the server quotes a value of the wrong type: in Go's syntax, keys and all.
var illTyped = regexp.MustCompile(`&value\.valueUnstructured\{.*`)

// withoutSecrets hides the object's secret values where a server quotes them back.
func withoutSecrets(o *manifest.Object, text string) string {
	var finder manifest.SecretFinder
	finder.Add(o.Kind, o.Node)
	if manifest.IsSecret(o.ID, manifest.Path{"data"}) {
		text = illTyped.ReplaceAllString(text, manifest.Hidden)
	}
	return finder.Secrets().HideEverywhere(text)
}
