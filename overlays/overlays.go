// Package overlays embeds the kustomize components that `kfgke init --overlay` copies.
package overlays

import "embed"

// Files holds one folder for each component.
//
//go:embed */*.yaml
var Files embed.FS

// Names lists the components.
func Names() []string {
	entries, _ := Files.ReadDir(".") // the root of an embedded tree is always there
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
