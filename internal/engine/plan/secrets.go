package plan

import (
	"strings"

	"github.com/kfgke/kfgke/internal/manifest"
)

// hideSecrets masks secret values, and values whose sibling name says that they are secret (env lists).
func hideSecrets(id manifest.ID, changes []FieldChange, trees ...Tree) {
	for i := range changes {
		change := &changes[i]
		secret := manifest.IsSecret(id, change.Path)
		for _, tree := range trees {
			secret = secret || change.Path[len(change.Path)-1] == "value" && manifest.IsSecretKey(siblingName(tree, change.Path))
		}
		if !secret {
			continue
		}
		if change.From != nil {
			change.From = manifest.Hidden
		}
		if change.To != nil {
			change.To = manifest.Hidden
		}
	}
}

func siblingName(tree Tree, path manifest.Path) string {
	parent, _ := follow(tree, path[:len(path)-1]).(Tree)
	return textAt(parent, "name")
}

// withoutSecrets hides the object's secret values where a server quotes them back.
func withoutSecrets(o *manifest.Object, text string) string {
	o.Root().Visit(func(f manifest.Field) bool {
		if value := f.Text(); value != "" && manifest.IsSecret(o.ID, f.Path) {
			text = strings.ReplaceAll(text, value, manifest.Hidden)
		}
		return true
	})
	return text
}
