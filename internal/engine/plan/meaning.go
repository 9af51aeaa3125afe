package plan

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/facts"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/table"
)

type effectRule struct {
	Kind    string   `yaml:"kind"`
	Fields  []string `yaml:"fields"`
	If      string   `yaml:"if"`
	Effect  Effect   `yaml:"effect"`
	Why     string   `yaml:"why"`
	Instead string   `yaml:"instead"`
}

//go:embed data/effects.yaml
var effectsData []byte

var effects = table.YAML[[]effectRule](effectsData)

// oneWay are the cluster's switches that Config Connector will not turn off again.
var oneWay = []string{"spec.enableL4IlbSubsetting", "spec.enableFqdnNetworkPolicy"}

// edit is one object's change while it is being judged.
type edit struct {
	*Change
	before, after Tree
	// live is nil when comparing with a Git revision.
	live     *kube.Object
	findings []finding.Finding
	reported map[string]bool
}

// judge gives each changed field its effect, blocks the change if one is immutable, and explains both.
func judge(change *Change, before, after Tree, live *kube.Object) []finding.Finding {
	if !kcc.Manages(change.Ref.ID) {
		return nil
	}
	e := &edit{Change: change, before: before, after: after, live: live, reported: map[string]bool{}}
	for i := range change.Fields {
		change.Fields[i].Effect = e.effectOf(change.Fields[i])
	}
	return e.findings
}

func (e *edit) effectOf(field FieldChange) Effect {
	isCluster := kcc.Is(e.Ref.ID, kcc.KindCluster)
	if at, frozen := e.frozenAt(field); frozen {
		e.Action = Blocked
		e.report(at, e.source(at).Errorf(rule.ImmutableField, "%s cannot change on an existing %s (%s to %s)", at, e.Ref.Kind, Show(field.From), Show(field.To)).
			WithFix("%s", replacementAdvice(e.Ref.ID)))
		return Immutable
	}
	switch {
	case isCluster && field.Path[len(field.Path)-1] == kcc.RemoveDefaultPool && field.To == "true" && e.exists():
		return e.noEffect(field.Path, "the default pool is removed only when the cluster is created",
			"delete it once with: gcloud container node-pools delete default-pool --cluster "+kcc.CloudName(e.Source).Text())
	case field.Path[0] != "spec":
		return InPlace
	case field.To == nil && e.removedAt(field.Path) != nil:
		at := e.removedAt(field.Path)
		return e.noEffect(at, "Config Connector leaves a removed field as it is in Google Cloud", emptyForm(at, valueAt(e.before, at...)))
	}
	entry := e.ruleFor(field.Path)
	switch {
	case entry.Effect == NoEffect && e.exists():
		return e.noEffect(field.Path, entry.Why, entry.Instead)
	case entry.Effect == NoEffect:
		return InPlace
	case entry.Effect == UpgradesControl:
		return e.versionEffect(field)
	}
	return entry.Effect
}

func (e *edit) exists() bool { return e.live == nil || inCloud(e.live) }

func (e *edit) ruleFor(path manifest.Path) effectRule {
	for _, entry := range effects() {
		condition := valueAt(e.after, strings.Split(entry.If, ".")...)
		fits := entry.Kind == e.Ref.Kind && (entry.If == "" || condition != nil && condition != false)
		if fits && slices.ContainsFunc(entry.Fields, func(field string) bool { return under(path, field) }) {
			return entry
		}
	}
	return effectRule{Effect: InPlace}
}

// frozenAt returns the immutable field that a change touches.
func (e *edit) frozenAt(field FieldChange) (manifest.Path, bool) {
	if field.Path[len(field.Path)-1] == kcc.ProjectID && field.From != nil {
		return field.Path, true
	}
	if kcc.Is(e.Ref.ID, kcc.KindCluster) && slices.Contains(oneWay, field.Field) && field.From == true && field.To == false {
		return field.Path, !e.undoesFailedEdit()
	}
	for _, frozen := range kcc.FrozenFields(e.Ref.Kind) {
		if !under(field.Path, frozen.Path) {
			continue
		}
		at := field.Path[:min(len(field.Path), strings.Count(frozen.Path, ".")+strings.Count(frozen.Path, "[]")+1)]
		if frozen.PresenceOnly && present(e.before, at) == present(e.after, at) || frozen.Admitted && e.undoesFailedEdit() {
			continue
		}
		return at, true
	}
	return nil, false
}

// undoesFailedEdit allows the way back from an edit that the webhook let through and the controller refuses.
func (e *edit) undoesFailedEdit() bool {
	return e.live != nil && strings.Contains(e.live.Condition("Ready").Message, "cannot make changes to immutable field")
}

func present(tree Tree, path manifest.Path) bool {
	value := follow(tree, path)
	if items, isList := value.([]any); isList {
		return len(items) > 0
	}
	return value != nil
}

// removedAt returns the topmost block that is gone. A list, or a map of the user's own keys, is sent whole, so an entry does go.
func (e *edit) removedAt(path manifest.Path) manifest.Path {
	for i := 2; i <= len(path); i++ {
		if _, isIndex := manifest.IndexOf(path[i-1]); isIndex {
			return nil
		}
		if valueAt(e.after, path[:i]...) == nil {
			return path[:i]
		}
		if strings.HasSuffix(strings.ToLower(path[i-1]), "labels") {
			return nil
		}
	}
	return nil
}

func emptyForm(path manifest.Path, old any) string {
	name := path[len(path)-1]
	switch old := old.(type) {
	case []any:
		return fmt.Sprintf("write %s: [] to clear it", name)
	case bool:
		return fmt.Sprintf("write %s: %t to change it", name, !old)
	case Tree:
		if name == "autoscaling" {
			return "keep autoscaling, with its minimum equal to its maximum, to fix the size"
		}
		if _, hasSwitch := old["enabled"]; hasSwitch {
			return fmt.Sprintf("write %s: {enabled: false} to turn it off", name)
		}
	}
	return "write the value that you want instead of removing it"
}

// versionEffect holds a new minMasterVersion against the version that runs.
func (e *edit) versionEffect(field FieldChange) Effect {
	running := textAt(e.before, "spec", "minMasterVersion")
	if e.live != nil {
		running = e.live.Status.MasterVersion
	}
	text, _ := field.To.(string)
	wanted, current := facts.ParseVersion(text), facts.ParseVersion(running)
	switch {
	case !e.exists():
		return InPlace
	case wanted == nil || current == nil:
		return UpgradesControl
	case wanted.MinorsAbove(current) > 1:
		found := e.source(field.Path).Warnf(rule.VersionJump, "the control plane runs %s, and GKE upgrades it one minor version at a time, not to %s", running, text)
		if e.live != nil {
			found, e.Action = found.WithSeverity(finding.Error), Blocked
		}
		e.report(field.Path, found.WithFix("apply each minor version in turn"))
	case wanted.Compare(current) < 0:
		return e.noEffect(field.Path, "the control plane runs "+running+", and minMasterVersion never lowers it", "write "+current.Minor()+" or later")
	case wanted.Compare(current) == 0:
		return InPlace
	}
	return UpgradesControl
}

func (e *edit) noEffect(at manifest.Path, why, instead string) Effect {
	e.report(at, e.source(at).Warnf(rule.NoEffect, "the change of %s is accepted but does nothing: %s", at, why).WithFix("%s", instead))
	return NoEffect
}

func (e *edit) source(path manifest.Path) manifest.Field { return e.Source.Root().Follow(path) }

func (e *edit) report(at manifest.Path, found finding.Finding) {
	if !e.reported[at.String()] {
		e.reported[at.String()] = true
		e.findings = append(e.findings, found)
	}
}

func replacementAdvice(id manifest.ID) string {
	switch {
	case kcc.Is(id, kcc.KindPool):
		return "rename the pool and apply with --prune: the new pool is ready before the old one is deleted, and if it fails the old one stays. " +
			"To delete it first and create it again, pass --recreate " + id.Short()
	case precious(id):
		return fmt.Sprintf("undo the edit; or, to delete it with all that it holds and create it again, pass --recreate %[1]s --allow-delete %[1]s", id.Short())
	}
	return "undo the edit, or give the object a new name and apply with --prune, or pass --recreate " + id.Short()
}
