// Package outdir keeps a folder of rendered objects, one in each file.
package outdir

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/source/render"
)

// Result says what changed in the folder.
type Result struct {
	finding.Log
	// Files were written. Removed held objects that the source no longer has.
	Files, Removed []string
}

// folder is one source's view of the output folder.
type folder struct {
	Result
	dir, source string
}

// Write writes each object to a file of its own, and removes the files that it wrote
// for objects that this source no longer has.
func Write(dir string, source *render.Result) Result {
	f := &folder{dir: dir, source: sourceName(source.Path, dir)}
	names := fileNames(source.Objects)
	if err := f.write(names, source.Objects); err != nil {
		f.Add(manifest.AsFinding(err))
	} else if !source.Incomplete {
		f.removeAllBut(names)
	}
	return f.Result
}

func fileNames(objects []*manifest.Object) (names []string) {
	taken := map[string]int{}
	for _, o := range objects {
		name := render.FileName(o)
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprintf("%s~%d.yaml", strings.TrimSuffix(name, ".yaml"), taken[name])
		}
		names = append(names, name)
	}
	return names
}

// write has every file complete on disk before it replaces the first. Until then they have
// no extension, so that a controller takes nothing from a run that was killed.
func (f *folder) write(names []string, objects []*manifest.Object) error {
	if err := os.MkdirAll(f.dir, 0o755); err != nil {
		return manifest.Unwritable(f.dir, err)
	}
	scratch, err := os.MkdirTemp(f.dir, ".kfgke-")
	if err != nil {
		return manifest.Unwritable(f.dir, err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	for i, name := range names {
		if err := f.stage(filepath.Join(scratch, strconv.Itoa(i)), name, objects[i]); err != nil {
			return manifest.Unwritable(filepath.Join(f.dir, name), err)
		}
	}
	for i, name := range names {
		file := filepath.Join(f.dir, name)
		if err := os.Rename(filepath.Join(scratch, strconv.Itoa(i)), file); err != nil {
			return manifest.Unwritable(file, err)
		}
		f.Files = append(f.Files, file)
	}
	return nil
}

func (f *folder) stage(scratchFile, name string, o *manifest.Object) error {
	if info, err := os.Lstat(filepath.Join(f.dir, name)); err == nil && !info.Mode().IsRegular() {
		return errors.New("a folder, link or device has that name")
	}
	body, err := manifest.Encode(manifest.Plain(o.Node))
	if err != nil {
		return err
	}
	return manifest.WriteFile(scratchFile, stamped(f.source, name, body))
}

func (f *folder) removeAllBut(names []string) {
	entries, err := os.ReadDir(f.dir)
	if err != nil {
		f.Add(manifest.Unreadable(f.dir, err))
	}
	current := slices.Sorted(slices.Values(names))
	others := map[string][]string{}
	for _, entry := range entries {
		_, isCurrent := slices.BinarySearch(current, entry.Name())
		if isCurrent || !entry.Type().IsRegular() || filepath.Ext(entry.Name()) != ".yaml" {
			continue
		}
		if source := f.removeIfOwn(entry.Name()); source != "" {
			others[source] = append(others[source], entry.Name())
		}
	}
	for _, source := range slices.Sorted(maps.Keys(others)) {
		f.Add(finding.Infof(rule.LeftoverFile, "the folder keeps what was rendered from %q: %s", source,
			finding.Few(others[source], 4)).
			At(finding.Pos{File: f.dir}).WithFix("remove those files if their objects should go"))
	}
}

// removeIfOwn removes a file that is just as it was rendered from this source. For a file of another source it
// returns that source. Two pipes cannot be told apart, so each counts as another.
func (f *folder) removeIfOwn(name string) (otherSource string) {
	file := filepath.Join(f.dir, name)
	content, err := manifest.ReadFile(file, file)
	if err != nil {
		f.Add(manifest.AsFinding(err).WithSeverity(finding.Warning))
		return ""
	}
	switch found, edited := readStamp(content); {
	case found.name != name:
	case found.source != f.source || f.source == stdin:
		return found.source
	case edited:
		f.Add(finding.Warnf(rule.LeftoverFile, "the source no longer has this object, but its file was edited, so it stays").
			At(finding.Pos{File: file}).WithFix("remove the file, or remove its first line to make it yours"))
	default:
		if err := os.Remove(file); err != nil {
			f.Add(manifest.Unwritable(file, err))
		} else {
			f.Removed = append(f.Removed, file)
		}
	}
	return ""
}
