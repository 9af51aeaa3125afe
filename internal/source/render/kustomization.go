package render

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"sigs.k8s.io/kustomize/api/konfig"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/suggest"
)

// MaxDepth bounds how deep kustomizations may include each other.
const MaxDepth = 32

// kustomization is one folder's kustomization file, and what the walk found behind each entry.
type kustomization struct {
	*manifest.Object
	path string
	// entries maps a list item to its file. An item whose file has no usable document is left
	// out of what kustomize reads, so that one fault does not hide the others.
	entries map[*yaml.Node]*file
	// size counts what one inclusion brings, since a folder may be included many times.
	size     int
	walking  bool
	included bool
	// broken is set when kustomize must not even try the file.
	broken bool
}

func isKustomizationName(path string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path))
}

func (t *tree) kustomizationIn(dir string) string {
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if path := filepath.Join(dir, name); t.files[path] != nil || dir != t.baseDir && present(path) {
			return path
		}
	}
	return ""
}

var kustomizationKeys = strings.Fields(`apiVersion kind metadata openapi namePrefix nameSuffix namespace commonLabels labels commonAnnotations
	patchesStrategicMerge patchesJson6902 patches images imageTags replacements replicas vars sortOptions resources components crds bases
	configMapGenerator secretGenerator helmGlobals helmCharts helmChartInflationGenerator generatorOptions configurations generators
	transformers validators buildMetadata`)

// walk reads a kustomization and all that it names. It returns nil if the file is unusable.
func (t *tree) walk(dir string, depth int) *kustomization {
	if k, seen := t.kustomizations[dir]; seen {
		if k != nil {
			t.count(k.size, k.Pos())
		}
		return k
	}
	t.kustomizations[dir] = nil
	f := t.load(t.kustomizationIn(dir))
	if len(f.roots) == 0 || f.roots[0].Kind != yaml.MappingNode {
		if !t.Incomplete {
			t.fail(finding.Errorf(rule.KustomizeFailed, "the kustomization is empty or not a mapping").
				At(finding.Pos{File: f.name, Line: 1}).WithFix("list its files under resources"))
		}
		return nil
	}
	k := &kustomization{Object: manifest.NewObject(f.roots[0], manifest.Layer{File: f.name, Root: f.roots[0]}), path: f.path, entries: map[*yaml.Node]*file{}, walking: true}
	k.Kind, k.Name = "Kustomization", filepath.Base(dir)
	t.kustomizations[dir] = k
	before := t.objects
	t.count(1, k.Pos())
	t.checkKeys(k)
	for _, key := range []string{"resources", "bases", "components"} {
		for _, entry := range k.At(key).Items() {
			t.walkResource(k, entry, depth)
		}
	}
	t.walkPatches(k)
	t.walkOtherFiles(k, depth)
	t.addGeneratorSecrets(k)
	t.addCommonLayer(k)
	k.size, k.walking = t.objects-before, false
	return k
}

func (t *tree) checkKeys(k *kustomization) {
	for _, entry := range k.Root().Entries() {
		switch name := entry.Name(); {
		case strings.HasPrefix(name, "helmChart"):
			t.fail(entry.Errorf(rule.HelmTemplate, "kfgke runs no other program, so it cannot inflate a Helm chart").
				WithFix("commit the output of helm template, and list that under resources"))
		case !slices.ContainsFunc(kustomizationKeys, func(key string) bool { return strings.EqualFold(key, name) }):
			t.fail(entry.Errorf(rule.UnknownField, "a kustomization has no field %s", name).
				WithFix("%s", suggest.Or(name, kustomizationKeys, "remove it")))
		default:
			continue
		}
		manifest.Remove(k.Node, entry.Name())
	}
}

// What kustomize would hand to git or fetch over HTTP.
var remote = regexp.MustCompile(`(?i)^([a-z][a-z0-9+.-]*://|git::|github\.com[:/]|[a-z][a-z0-9-]*@)`)

// locate resolves a path that a kustomization names, or says why it cannot be used.
func (t *tree) locate(k *kustomization, entry manifest.Field, written string) (path string, isDir, ok bool) {
	if remote.MatchString(written) {
		t.fail(entry.Errorf(rule.RemoteBase,
			"kfgke fetches nothing, so that what was reviewed is what is applied; this entry is remote").
			WithFix("vendor it with kustomize localize or kpt pkg get, commit the copy, and list its local path"))
		return "", false, false
	}
	dir := filepath.Dir(k.path)
	if path = filepath.Join(dir, written); filepath.IsAbs(written) {
		path = written
	}
	if t.files[path] != nil {
		return path, false, true
	}
	if path = resolve(path); path == t.baseDir || t.files[path] != nil {
		return path, path == t.baseDir, true
	}
	info, err := os.Stat(path)
	if err != nil && present(path) {
		t.reached[path] = true
		t.fail(entry.Blame(manifest.Unreadable(t.shown(path), err)))
		return "", false, false
	}
	if err != nil || written == "" || !info.IsDir() && !info.Mode().IsRegular() {
		siblings, _ := filepath.Glob(filepath.Join(filepath.Dir(path), "*"))
		for i := range siblings {
			siblings[i] = filepath.Base(siblings[i])
		}
		t.fail(entry.Errorf(rule.FileMissing, "the kustomization lists %q, which is not a file or folder", written).
			WithFix("%s", suggest.Or(filepath.Base(written), siblings, "create it, or remove the entry")))
		return "", false, false
	}
	if !info.IsDir() && !within(dir, path) {
		t.Add(entry.Warnf(rule.FileOutside,
			"%s is outside this folder, which kustomize build allows only with --load-restrictor LoadRestrictionsNone", written).
			WithFix("move it here, or give its folder a kustomization and list the folder"))
	}
	return path, info.IsDir(), true
}

func (t *tree) walkResource(k *kustomization, entry manifest.Field, depth int) {
	k.entries[entry.Node] = &file{}
	path, isDir, ok := t.locate(k, entry, entry.Text())
	switch {
	case !ok || t.objects > manifest.MaxObjects:
	case !isDir:
		k.entries[entry.Node] = t.load(path)
		t.count(len(t.resources(t.load(path))), entry.Pos())
	case t.walkFolder(entry, path, depth):
		delete(k.entries, entry.Node)
	}
}

func (t *tree) walkFolder(entry manifest.Field, dir string, depth int) bool {
	switch child := t.kustomizations[dir]; {
	case child != nil && child.walking:
		t.fail(entry.Errorf(rule.KustomizationCycle, "%q includes this kustomization again", entry.Text()).
			WithFix("remove one of the entries that form the cycle"))
	case depth >= MaxDepth:
		t.fail(entry.Errorf(rule.LimitExceeded, "kustomizations are nested deeper than %d", MaxDepth).
			WithFix("flatten the overlays"))
	case t.kustomizationIn(dir) == "":
		t.fail(entry.Errorf(rule.FileMissing, "the folder %q has no kustomization.yaml", entry.Text()).
			WithFix("add one there, or list the folder's files"))
	default:
		if child = t.walk(dir, depth+1); child != nil {
			child.included = true
			return true
		}
	}
	return false
}

// walkOtherFiles vets the files that kustomize reads by itself, so that none is remote,
// unbounded, or later called unlisted.
func (t *tree) walkOtherFiles(k *kustomization, depth int) {
	vet := func(entry manifest.Field, written string, isYAML bool) {
		switch path, isDir, ok := t.locate(k, entry, written); {
		case !ok:
			k.broken = true
		case isDir:
			k.broken = !t.walkFolder(entry, path, depth) || k.broken
		case isYAML:
			k.broken = len(t.load(path).roots) == 0 && t.Incomplete || k.broken
		default:
			t.reached[path] = true
		}
	}
	for _, pattern := range []string{"crds[]", "configurations[]", "generators[]", "transformers[]", "validators[]", "replacements[].path", "openapi.path"} {
		for _, entry := range k.Root().Find(pattern) {
			if !strings.Contains(entry.Text(), "\n") {
				vet(entry, entry.Text(), true)
			} else {
				t.inline(k, entry)
			}
		}
	}
	for _, generator := range slices.Concat(k.At("configMapGenerator").Items(), k.At("secretGenerator").Items()) {
		for _, entry := range slices.Concat(generator.Find("files[]"), generator.Find("envs[]"), generator.Find("env")) {
			_, written, named := strings.Cut(entry.Text(), "=")
			if !named {
				written = entry.Text()
			}
			vet(entry, written, false)
		}
	}
}

// addCommonLayer records the lines of what a kustomization sets on all its objects.
func (t *tree) addCommonLayer(k *kustomization) {
	root := manifest.Mapping()
	if namespace := k.At("namespace"); namespace.Exists() {
		manifest.Set(root, namespace.Node, "metadata", "namespace")
	}
	for pattern, section := range map[string]string{"commonLabels.*": "labels", "labels[].pairs.*": "labels", "commonAnnotations.*": "annotations"} {
		for _, entry := range k.Root().Find(pattern) {
			manifest.Set(root, entry.Node, "metadata", section, entry.Name())
		}
	}
	if len(root.Content) > 0 {
		t.commonLayers = append(t.commonLayers, manifest.Layer{File: k.Layers[0].File, Root: root, Common: true})
	}
}
