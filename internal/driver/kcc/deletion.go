package kcc

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/schema"
	"github.com/kfgke/kfgke/internal/table"
)

// deletionFacts are explained in data/deletion.yaml.
type deletionFacts struct {
	Safe, Logins, Storage, Containers []string
	MustSee                           map[string][]string `yaml:"mustSee"`
	SureWords                         []string            `yaml:"sureWords"`
	OtherParents                      []string            `yaml:"otherParents"`
}

//go:embed data/deletion.yaml
var deletionFile []byte

var deletion = table.YAML[deletionFacts](deletionFile)

// Worth looks the kind up.
func (Driver) Worth(id manifest.ID) engine.Worth {
	switch known := deletion(); {
	case id.Kind == KindCluster:
		return engine.Cluster
	case slices.Contains(known.Safe, id.Kind):
		return engine.Safe
	case slices.Contains(known.Logins, id.Kind):
		return engine.Login
	case slices.Contains(known.Storage, id.Kind):
		return engine.Storage
	case slices.Contains(known.Containers, id.Kind):
		return engine.Container
	}
	return engine.Unknown
}

const abandon = "abandon"

// Abandonment is the deletion policy.
func (Driver) Abandonment(manifest.ID) map[string]string {
	return map[string]string{DeletionPolicy: abandon}
}

// Abandons also holds for every Service, since an API that is turned off takes its resources along.
func (Driver) Abandons(o *manifest.Object) bool {
	return o.Kind == KindService || o.Annotation(DeletionPolicy).Text() == abandon
}

// Untouched holds for an object that is stuck on a reference. The controller adds its finalizer before it calls Google.
func (Driver) Untouched(live *kube.Object) bool {
	return len(live.Finalizers) == 0 && !inCloud(live) && strings.HasPrefix(live.Condition("Ready").Reason, "Dependency")
}

// inCloud reports whether Config Connector has ever seen the resource exist.
func inCloud(live *kube.Object) bool {
	return live.Status.SelfLink != "" || live.Status.Endpoint != "" || live.Condition("Ready").Status == "True"
}

// MustSee lists the types that a caller must be able to list in order to delete an object.
func MustSee(id manifest.ID) (types []kube.Type) {
	if Manages(id) {
		for _, kind := range deletion().MustSee[id.Kind] {
			types = append(types, kube.Type{APIVersion: schema.APIVersionOf(kind), Kind: kind})
		}
	}
	return types
}

// Searches asks for every kind in every namespace: any of them can refer to a resource, or be owned by an object.
func (Driver) Searches(going []*kube.Object, served []kube.Served) (searches []engine.Search) {
	for _, kind := range served {
		if Manages(manifest.ID{Group: kind.Group()}) {
			searches = append(searches, engine.Search{Type: kind.Type})
		}
	}
	for _, live := range going {
		for _, t := range MustSee(live.ID()) {
			searches = append(searches, engine.Search{Type: t, Namespace: live.Namespace, RequiredBy: live.ID()})
		}
	}
	return searches
}
