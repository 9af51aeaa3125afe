package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// Format is the version of the plan file.
const Format = 1

// Saved is a plan as a file. It holds digests, not objects: apply renders and plans again, and goes on only if all is as it was.
type Saved struct {
	Format    int     `json:"format"`
	Inventory string  `json:"inventory"`
	Namespace string  `json:"namespace"`
	Options   Options `json:"options"`
	// Source is a digest of everything that was declared.
	Source string `json:"source"`
	// Live maps each object to a digest of its live state, which is empty if it did not exist.
	Live    map[string]string `json:"live"`
	Changes []*Change         `json:"changes"`
}

// Save describes the plan for a later apply.
func (p *Plan) Save(options Options) Saved {
	saved := Saved{
		Format: Format, Inventory: p.Inventory.ID, Namespace: p.Inventory.Namespace, Options: options, Live: map[string]string{}, Changes: p.Changes,
	}
	declared := map[string]Tree{}
	for _, change := range p.Changes {
		saved.Live[change.Object] = LiveDigest(change.Live)
		if change.Source != nil {
			declared[change.Object] = bodyOf(change.Source, "")
		}
	}
	saved.Source = digest(declared)
	return saved
}

// LiveDigest changes with an object's identity, spec or labels, and not with what its controller writes.
func LiveDigest(live *kube.Object) string {
	if live == nil {
		return ""
	}
	tree := content(live.Map())
	setAt(tree, nil, "metadata")
	if textAt(tree, "spec", "resourceID") == live.Name {
		setAt(tree, nil, "spec", "resourceID")
	}
	// The UID, which the file does not hold, keeps a Secret's value from being guessed.
	return digest([]any{live.UID, live.Labels, live.DeletionTimestamp != nil, tree})
}

func digest(value any) string {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(value) // JSON values always encode
	return hex.EncodeToString(hash.Sum(nil))
}

// Load reads a plan file.
func Load(path string) (Saved, error) {
	var saved Saved
	data, err := manifest.ReadFile(path, path)
	if err != nil {
		return saved, err
	}
	invalid := func(format string, args ...any) finding.Finding {
		return finding.Errorf(rule.PlanInvalid, format, args...).At(finding.Pos{File: path, Line: 1})
	}
	err = json.Unmarshal(data, &saved)
	switch {
	case saved.Format > Format:
		return saved, invalid("this plan has format %d, and this kfgke reads up to %d", saved.Format, Format).WithFix("use the kfgke that wrote it")
	case err != nil || saved.Format < 1 || saved.Source == "" || slices.Contains(saved.Changes, nil):
		return saved, invalid("this is not a kfgke plan").WithFix("write one with `kfgke diff --out %s`", path)
	}
	return saved, nil
}

// Outdated lists what has happened since the plan was saved.
func (s Saved) Outdated(now Saved) []string {
	var reasons []string
	if s.Inventory != now.Inventory || s.Namespace != now.Namespace {
		return []string{"it was made for the inventory " + s.Namespace + "/" + s.Inventory}
	}
	if s.Source != now.Source {
		return []string{"the source has changed"}
	}
	objects := slices.AppendSeq(slices.Collect(maps.Keys(s.Live)), maps.Keys(now.Live))
	slices.Sort(objects)
	was, is := outcomes(s.Changes), outcomes(now.Changes)
	for _, object := range slices.Compact(objects) {
		if s.Live[object] != now.Live[object] || was[object] != is[object] {
			reasons = append(reasons, object+" has changed in the cluster")
		}
	}
	return reasons
}

// outcomes sums each change up as its reviewer saw it. A delete's note says whether the cloud resource goes too.
func outcomes(changes []*Change) map[string]string {
	seen := map[string]string{}
	for _, change := range changes {
		seen[change.Object] = string(change.Action) + digest(change.Fields)
		if change.Action == Delete || change.Action == Recreate {
			seen[change.Object] += change.Note
		}
	}
	return seen
}

// Stale is the finding for a plan that no longer describes what would happen.
func Stale(reasons []string) finding.Finding {
	return finding.Errorf(rule.PlanStale, "the plan is out of date: %s", finding.Few(reasons, 3)).WithFix("plan again, and review the new plan")
}
