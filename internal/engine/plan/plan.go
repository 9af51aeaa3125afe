package plan

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kfgke/kfgke/internal/check/capacity"
	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/engine/inventory"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// Options are the permissions that the user gave. A saved plan holds them.
type Options struct {
	Prune          bool     `json:"prune"`
	Recreate       []string `json:"recreate"`
	AllowDelete    []string `json:"allowDelete"`
	ForceConflicts bool     `json:"forceConflicts"`
}

// Cover reports whether these options allow all that the others ask for.
func (o Options) Cover(other Options) bool {
	return (o.Prune || !other.Prune) && (o.ForceConflicts || !other.ForceConflicts) &&
		sets.New(o.Recreate...).HasAll(other.Recreate...) && sets.New(o.AllowDelete...).HasAll(other.AllowDelete...)
}

// Target is a source and the cluster that it is compared with.
type Target struct {
	Client *kube.Client
	// Google may be nil.
	Google *api.Client
	Set    *kcc.Set
	// Live holds the source's objects as they are in the cluster.
	Live      kube.Snapshot
	Inventory *inventory.Inventory
	// Partial is set for a file or stdin, which says nothing about what is missing from it.
	Partial bool
}

type planner struct {
	Target
	Options
	*Plan
}

// Make compares a source with the cluster. An error means that the cluster could not be asked.
func Make(ctx context.Context, target Target, options Options) (*Plan, error) {
	p := &planner{Target: target, Options: options, Plan: &Plan{Inventory: target.Inventory}}
	for _, o := range p.Set.Objects {
		p.Changes = append(p.Changes, p.declare(o))
	}
	p.recreatePoolsWithCluster()
	p.blameClusterAlone()
	if err := p.dryRun(ctx); err != nil {
		return nil, err
	}
	if p.isWhole() {
		if err := p.orphans(ctx); err != nil {
			return nil, err
		}
	}
	p.reportOtherHome(ctx)
	if err := p.protect(ctx); err != nil {
		return nil, err
	}
	p.guardPrecious()
	p.reportAdoptions(ctx)
	p.reportUnusedNames()
	p.Sort()
	return p.Plan, nil
}

// isWhole reports whether what is missing from the source has left it.
func (p *planner) isWhole() bool {
	whole := !p.Partial && len(p.Set.Objects) > 0
	if !whole && p.Prune {
		p.Add(finding.Errorf(rule.Usage, "a single file or stdin is a part of something, so nothing can be pruned").WithFix("name the whole folder"))
	}
	return whole
}

// declare plans one object of the source, as far as that can be done without asking the server.
func (p *planner) declare(o *manifest.Object) *Change {
	change := newChange(Create, kube.RefOf(o))
	change.Source, change.Live, change.Body = o, p.Live[o.ID], bodyOf(o, p.Plan.Inventory.ID)
	live := change.Live
	if live == nil {
		change.Fields = fieldChanges(o.ID, nil, change.Body)
		return change
	}
	if owner := live.Labels[inventory.Label]; owner != "" && owner != p.Plan.Inventory.ID {
		change.Action = Blocked
		p.Add(o.At("metadata.name").Errorf(rule.InventoryConflict, "%s belongs to the inventory %q, not to %q", o.Short(), owner, p.Plan.Inventory.ID).
			WithFix("rename the object; or, if this folder is that one, pass --inventory %s; or release it with %s", owner, releaseCommand(o.ID)))
		return change
	}
	owned := ownershipOf(live)
	before := treeOf(live.Map())
	notes := keepLive(o, change.Body, before, inCloud(live))
	keepFilledLists(change.Body, before, owned.controller)
	after := treeOf(before)
	dropUnwanted(after, change.Body, owned.ours, owned.others)
	overlay(after, treeOf(change.Body))

	change.Action, change.Fields = Update, fieldChanges(o.ID, before, after)
	if len(change.Fields) == 0 {
		change.Action = Unchanged
	}
	change.Adopt = owned.byKubectl || live.Labels[inventory.Label] == ""
	findings := judge(change, before, after, live)
	switch {
	case live.DeletionTimestamp != nil:
		p.recreate(change, "it is being deleted, and is created again once it is gone")
	case named(p.Recreate, o.ID):
		p.recreate(change, "asked for with --recreate")
	case change.Action == Blocked && neverStarted(live):
		p.recreate(change, "it never reached Google Cloud, so nothing is lost")
		change.NeverStarted = true
	default:
		p.Add(notes...)
		p.Add(findings...)
	}
	return change
}

func (p *planner) recreate(change *Change, why string) {
	change.Action, change.Note, change.Adopt = Recreate, why, false
	change.Body = bodyOf(change.Source, p.Plan.Inventory.ID)
}

// recreatePoolsWithCluster follows GKE, which deletes a cluster's pools with it while their objects stay Ready.
func (p *planner) recreatePoolsWithCluster() {
	going := map[*manifest.Object]bool{}
	for _, change := range p.Changes {
		going[change.Source] = change.Action == Recreate && !change.NeverStarted
	}
	for _, change := range p.Changes {
		if !kcc.Is(change.Ref.ID, kcc.KindPool) || change.Action == Create || change.Action == Recreate || !going[p.Set.ClusterOf(change.Source)] {
			continue
		}
		p.Findings = slices.DeleteFunc(p.Findings, func(found finding.Finding) bool {
			return found.Object == change.Object && found.Rule != rule.InventoryConflict
		})
		p.recreate(change, "its cluster is recreated")
	}
}

// blameClusterAlone drops a pool's finding where one edited line blocks its cluster too, since renaming the pool would not help.
func (p *planner) blameClusterAlone() {
	blocked := func(found finding.Finding, kind string) bool {
		return found.Rule == rule.ImmutableField && strings.HasPrefix(found.Object, kind+"/")
	}
	lines := map[finding.Pos]bool{}
	for _, found := range p.Findings {
		lines[found.Pos] = lines[found.Pos] || blocked(found, kcc.KindCluster)
	}
	p.Findings = slices.DeleteFunc(p.Findings, func(found finding.Finding) bool { return blocked(found, kcc.KindPool) && lines[found.Pos] })
}

// reportAdoptions says where a create would take over a cluster or pool that already runs.
func (p *planner) reportAdoptions(ctx context.Context) {
	for _, change := range p.Changes {
		if change.Action != Create || !kcc.IsGKE(change.Ref.ID) {
			continue
		}
		if p.Google == nil {
			p.Skip("adoption", "without Google credentials it is not known whether a cluster or pool of the same name already runs")
			return
		}
		exists, err := capacity.Exists(ctx, p.Google, p.Set, change.Source)
		if err != nil {
			p.Skip("adoption", "GKE could not be asked: %v", err)
			return
		}
		if exists {
			change.Note = "adopts the one that already runs in GKE"
			p.Add(kcc.CloudName(change.Source).Warnf(rule.AdoptsExisting, "%s already runs in GKE: Config Connector will take it over and change it to match", change.Ref.Short()).
				WithFix("choose another name if you meant a new one; deleting this object will delete the existing one"))
		}
	}
}

func (p *planner) reportUnusedNames() {
	flags := map[string][]string{"--recreate": p.Recreate, "--allow-delete": p.AllowDelete}
	for _, flag := range slices.Sorted(maps.Keys(flags)) {
		for _, name := range flags[flag] {
			if slices.ContainsFunc(p.Changes, func(c *Change) bool { return c.Ref.IsNamedBy(name) && (c.Source != nil || flag != "--recreate") }) {
				continue
			}
			found := finding.Errorf(rule.Usage, "%s %s names no object of this plan", flag, name).WithFix("%s", p.namesLike(name))
			if flag == "--allow-delete" { // a rerun finds the object already gone
				found = found.WithSeverity(finding.Warning)
			}
			p.Add(found)
		}
	}
}

func (p *planner) namesLike(text string) string {
	kind, _, _ := strings.Cut(text, "/")
	var names []string
	for _, change := range p.Changes {
		if strings.EqualFold(change.Ref.Kind, kind) || strings.HasSuffix(change.Ref.Name, path.Base(text)) {
			names = append(names, change.Ref.Short())
		}
	}
	if len(names) == 0 {
		return "write KIND/NAME, such as ContainerNodePool/kubeflow-gpu"
	}
	return "did you mean " + finding.Few(names, 6) + "?"
}

func named(names []string, id manifest.ID) bool { return slices.ContainsFunc(names, id.IsNamedBy) }

func fieldChanges(id manifest.ID, before, after Tree) []FieldChange {
	before, after = content(before), content(after)
	changes := append([]FieldChange{}, compare(nil, before, after)...)
	changes = slices.DeleteFunc(changes, func(change FieldChange) bool { return len(change.Path) == 0 })
	hideSecrets(id, changes, before, after)
	return changes
}
