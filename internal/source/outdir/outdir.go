// Package outdir keeps a folder of rendered objects, one in each file.
package outdir

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/source/render"
)

// Result says what changed in the folder.
type Result struct {
	finding.Log
	// Files were written. Removed held objects that the source no longer has.
	Files, Removed []string
}

// Write writes each object to a file of its own.
func Write(dir string, source *render.Result) (result Result) {
	taken := map[string]int{}
	for _, o := range source.Objects {
		name := render.FileName(o)
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprintf("%s~%d.yaml", strings.TrimSuffix(name, ".yaml"), taken[name])
		}
		file := filepath.Join(dir, name)
		data, err := manifest.Encode(manifest.Plain(o.Node))
		if err == nil {
			err = manifest.WriteFile(file, data)
		}
		if err != nil {
			result.Add(manifest.Unwritable(file, err))
			return result
		}
		result.Files = append(result.Files, file)
	}
	return result
}
