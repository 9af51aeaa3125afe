package render

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"math"
	"runtime"
	"slices"

	"go.yaml.in/yaml/v3"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/manifest"
)

// shard is the part of the documents that one run of kustomize sees. Its time grows with the square of
// the number of objects, so a large source is built in parts wherever no object can affect another.
type shard struct{ index, count int }

// objectsPerShard balances that square against reading each kustomization once more. It is for one kustomization.
const objectsPerShard = 25

// independentKeys are the kustomization fields that treat each object by itself, and rename none.
var independentKeys = []string{
	"apiVersion", "kind", "metadata", "resources", "bases", "components", "namespace", "labels", "commonLabels", "commonAnnotations", "patches", "patchesStrategicMerge",
}

func (s shard) has(doc *document) bool {
	return !doc.dropped && (doc.patch != nil && doc.patch.target.Exists() || int(doc.group%uint32(s.count)) == s.index)
}

// groupOf is the same for namesakes and the patches that name them. Built-in kinds stay together, since kustomize follows their references.
func groupOf(root *yaml.Node) uint32 {
	id := manifest.NewID(manifest.Text(root, "apiVersion"), manifest.Text(root, "kind"), "", manifest.Text(root, "metadata", "name"))
	if !kcc.Manages(id) && !id.Is("", "ConfigMap") {
		return 0
	}
	return crc32.ChecksumIEEE([]byte(id.Short()))
}

func (t *tree) shardCount() int {
	for _, k := range t.kustomizations {
		if k != nil && (len(k.Root().Find("patches[].options.*")) > 0 ||
			slices.ContainsFunc(k.Root().Entries(), func(entry manifest.Field) bool { return !slices.Contains(independentKeys, entry.Name()) })) {
			return 1
		}
	}
	for _, doc := range t.marked {
		if doc.patch == nil {
			continue
		}
		renames := slices.ContainsFunc(manifest.Elements(doc.patch.operations), func(operation *yaml.Node) bool {
			return slices.Contains([]string{"", "/kind", "/apiVersion", "/metadata", "/metadata/name"}, manifest.Text(operation, "path"))
		})
		if renames || doc.patch.erases || !doc.patch.target.Exists() && manifest.Text(doc.Root, "apiVersion") == "" {
			return 1
		}
	}
	return max(1, int(float64(len(t.marked))/objectsPerShard/math.Sqrt(float64(len(t.kustomizations)))))
}

// runShards builds the shards side by side, and returns their objects in the order of the source.
func (t *tree) runShards(dir string) ([]*yaml.Node, error) {
	count := t.shardCount()
	built, failures := make([][]*yaml.Node, count), make([]error, count)
	var running errgroup.Group
	running.SetLimit(runtime.GOMAXPROCS(0))
	for index := range count {
		running.Go(func() error {
			built[index], failures[index] = t.runShard(dir, shard{index, count})
			return nil // the first shard's fault is reported, not the fastest's
		})
	}
	_ = running.Wait()
	nodes := slices.Concat(built...)
	if count > 1 {
		position := map[*yaml.Node]int{}
		for _, node := range nodes {
			for _, marker := range t.markersOf(node) {
				if t.marked[marker].patch == nil {
					position[node] = marker
				}
			}
		}
		slices.SortStableFunc(nodes, func(a, b *yaml.Node) int { return cmp.Compare(position[a], position[b]) })
	}
	return nodes, cmp.Or(failures...)
}

func (t *tree) runShard(dir string, part shard) (nodes []*yaml.Node, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("cannot handle this input: %v", cause)
		}
	}()
	options := krusty.MakeDefaultOptions()
	options.LoadRestrictions = types.LoadRestrictionsNone
	built, err := krusty.MakeKustomizer(options).Run(servedFS{filesys.MakeFsOnDisk(), t, part}, dir)
	if err != nil {
		return nil, err
	}
	for _, resource := range built.Resources() {
		nodes = append(nodes, resource.YNode())
	}
	return nodes, nil
}
