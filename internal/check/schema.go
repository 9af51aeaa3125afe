package check

import (
	"maps"
	"slices"
	"strings"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/schema"
	"github.com/kfgke/kfgke/internal/suggest"
)

// validate holds an object against its installed CRD, else the embedded schema.
func validate(o *manifest.Object, cluster *Cluster) (log finding.Log) {
	var kind schema.Kind
	if cluster != nil {
		kind = cluster.schemas[kube.TypeOf(o)]
	}
	if kind == nil {
		kind = schema.Embedded(o.Group, o.Kind)
	}
	root := kind[schema.Version(o.APIVersion)]
	switch {
	case o.APIVersion == "":
	case root == nil && len(kind) > 0:
		versions := kind.Versions()
		field := o.At("apiVersion")
		found := field.Errorf(rule.APIVersion, "%s has no version %s", o.Kind, schema.Version(o.APIVersion))
		right := o.Group + "/" + versions[len(versions)-1]
		log.Add(found.WithFix("write apiVersion: %s", right).WithEdit(field.Respell(right)))
	case root == nil:
		log.Add(strangeKind(o)...)
		log.Skip("schema of "+o.Kind, "kfgke has none for %s %s; with a cluster, the dry run checks it", o.APIVersion, o.Kind)
	}
	log.Add(schema.Validate(o, schema.ForObject(root))...)
	return log
}

// strangeKind finds a slip in the group or kind of a Config Connector object. A kind that is near
// no known one may be newer than kfgke.
func strangeKind(o *manifest.Object) []finding.Finding {
	known := schema.Known().APIVersions
	right, isKnown := known[o.Kind]
	group, _, _ := strings.Cut(right, "/")
	switch {
	case isKnown && group != o.Group && (kcc.Manages(o.ID) || suggest.Nearest(o.Group, []string{group}) != ""):
		field := o.At("apiVersion")
		return []finding.Finding{field.Warnf(rule.APIVersion, "Config Connector %s has %s in %s, not in %s",
			schema.Known().Release, o.Kind, group, o.Group).
			WithFix("write apiVersion: %s", right)}
	case isKnown || !kcc.Manages(o.ID):
		return nil
	}
	kinds := slices.Sorted(maps.Keys(known))
	field := o.At("kind")
	if right, ok := suggest.Respell(o.Kind, kinds); ok {
		return []finding.Finding{field.Errorf(rule.UnknownKind, "kinds are case-sensitive, and there is no %s", o.Kind).
			WithFix("write kind: %s", right).WithEdit(field.Respell(right))}
	}
	if near := suggest.Nearest(o.Kind, kinds); near != "" {
		return []finding.Finding{field.Warnf(rule.UnknownKind, "Config Connector %s has no kind %s", schema.Known().Release,
			o.Kind).
			WithFix("did you mean %s?", near)}
	}
	return nil
}
