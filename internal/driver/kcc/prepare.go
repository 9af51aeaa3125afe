package kcc

import (
	"slices"
	"strings"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/engine/tree"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
)

func annotation(key string) manifest.Path { return manifest.Path{"metadata", "annotations", key} }

var (
	resourceID = manifest.Path{"spec", "resourceID"}
	nodeConfig = manifest.Path{"spec", "nodeConfig"}
)

// Prepare puts into a body the live values that cannot change and no longer matter.
func (d Driver) Prepare(change *engine.Edit) []finding.Finding {
	e := &edit{Edit: change}
	e.dropOwnFinalizers()
	if e.Before == nil {
		return nil
	}
	name := e.Source.Name
	if e.Live == nil && tree.At(e.Before, resourceID...) == nil && tree.Text(e.Body, resourceID...) == name {
		tree.Set(e.Before, name, resourceID...) // beside a Git revision: the controller has written it by now
	}
	if tree.At(e.Body, resourceID...) == nil && tree.Text(e.Before, resourceID...) == name {
		e.keep(resourceID)
	}
	if tree.At(e.Body, annotation(ProjectID)...) == nil {
		e.keepProject(d.projectOfNamespace(e.Source))
	}
	e.keepStateIntoSpec()
	e.keepBootstrapNodeConfig()
	return e.findings
}

// A finalizer of Config Connector's says that it has reached Google Cloud, so only it may add one.
func (e *edit) dropOwnFinalizers() {
	others := slices.DeleteFunc(tree.Items(e.Body, "metadata", "finalizers"), func(finalizer any) bool {
		return strings.HasPrefix(tree.Text(finalizer), Prefix)
	})
	if tree.Set(e.Body, nil, "metadata", "finalizers"); len(others) > 0 {
		tree.Set(e.Body, others, "metadata", "finalizers")
	}
}

func (e *edit) keep(path manifest.Path) { tree.Set(e.Body, tree.At(e.Before, path...), path...) }

// projectOfNamespace is the project that the source's own Namespace gives to new objects, or "".
func (d Driver) projectOfNamespace(o *manifest.Object) string {
	if d.Source == nil || d.Source.Find("Namespace", "", o.Namespace) == nil || o.At("spec.projectRef").Exists() {
		return ""
	}
	return d.Source.Find("Namespace", "", o.Namespace).Annotation(ProjectID).Text()
}

// keepProject leaves an object in the project that it was created in.
func (e *edit) keepProject(declared string) {
	path := annotation(ProjectID)
	e.keep(path)
	switch live := tree.Text(e.Before, path...); {
	case live == "" || declared == "" || live == declared:
	case e.AsMeant:
		tree.Set(e.Body, declared, path...)
	default:
		e.report(path, e.Source.Root().Warnf(rule.NoEffect, "%s stays in the project %s, though its Namespace now says %s",
			e.Ref.Short(), live, declared).WithFix("for another project, use another namespace"))
	}
}

func (e *edit) keepStateIntoSpec() {
	path := annotation(StateIntoSpec)
	live, declared := tree.Text(e.Before, path...), tree.Text(e.Body, path...)
	if live == "" {
		return
	}
	if e.keep(path); declared != "" && declared != live {
		e.report(path, e.source(path).Infof(rule.KeptLive, "state-into-spec cannot change, so it stays %s", live))
	}
	if live == "merge" && e.Live != nil {
		dropStrippedLists(tree.At(e.Body, "spec"), tree.At(e.Before, "spec"))
	}
}

// dropStrippedLists takes an empty list and an absent one for the same. Under merge the controller copies the
// resource into the spec, and leaves out a list that is empty there.
func dropStrippedLists(wanted, live any) {
	block, _ := wanted.(tree.Tree)
	for key, value := range block {
		if items, isList := value.([]any); isList && len(items) == 0 && tree.At(live, key) == nil {
			delete(block, key)
		}
		dropStrippedLists(value, tree.At(live, key))
	}
}

// keepBootstrapNodeConfig leaves alone a cluster's own nodeConfig, which served only a default pool that is gone.
func (e *edit) keepBootstrapNodeConfig() {
	removed := RemovesDefaultPool(e.Source) && tree.Text(e.Before, annotation(RemoveDefaultPool)...) == "true"
	if e.Ref.Kind != KindCluster || !removed || !e.exists() {
		return
	}
	if _, differs := tree.FirstMissing(tree.At(e.Body, nodeConfig...), tree.At(e.Before, nodeConfig...)); differs {
		e.report(nodeConfig, e.source(nodeConfig).Infof(rule.KeptLive,
			"the cluster's own nodeConfig served only its removed default pool, so it stays as it was created"))
	}
	e.keep(nodeConfig)
	// Without a nodeConfig the annotation has nothing to allow; with one, adding it cures a failing cluster.
	if tree.At(e.Body, annotation(AllowNodeConfig)...) == nil || tree.At(e.Before, nodeConfig...) == nil {
		e.keep(annotation(AllowNodeConfig))
	}
}
