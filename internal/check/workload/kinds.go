// Package workload reads the pods that a job will make, and tells whether they fit the pools and got what they declared.
package workload

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/table"
)

// kind is a row of data/kinds.yaml, whose head explains the columns.
type kind struct {
	Kind       string   `yaml:"kind"`
	APIVersion string   `yaml:"apiVersion"`
	AnyGroup   bool     `yaml:"anyGroup"`
	Retired    []string `yaml:"retired"`
	// Today says what else a retired form must change.
	Today    string     `yaml:"today"`
	Roles    []roleRule `yaml:"roles"`
	Leads    []string   `yaml:"leads"`
	Together bool       `yaml:"together"`
	// Elastic is the field that lets a job start with fewer pods.
	Elastic string `yaml:"elastic"`
	// Optional is set for a kind that may rightly run nowhere.
	Optional   bool     `yaml:"optional"`
	NameLabels []string `yaml:"nameLabels"`
	RoleKeys   []string `yaml:"roleKeys"`
	// NotPods is a label of the operator's own helper pods.
	NotPods string `yaml:"notPods"`
	// Between lists the kinds, beside Kubernetes' own, that own the pods for the workload.
	Between []struct {
		APIVersion string `yaml:"apiVersion"`
		Kind       string `yaml:"kind"`
	} `yaml:"between"`
	// LabelsItsJobs is set where a Job never is without labels, so that Kubernetes does not copy the pods' to it.
	LabelsItsJobs bool     `yaml:"labelsItsJobs"`
	Operators     []string `yaml:"operators"`
	// Webhook is a word in the name of the webhook that completes the pods.
	Webhook string `yaml:"webhook"`
}

type roleRule struct {
	Each     string `yaml:"each"`
	Name     string `yaml:"name"`
	NameAt   string `yaml:"nameAt"`
	Template string `yaml:"template"`
	Replicas string `yaml:"replicas"`
	Job      string `yaml:"job"`
	Shape    string `yaml:"shape"`
}

//go:embed data/kinds.yaml
var kindsData []byte

var kinds = table.YAML[[]kind](kindsData)

// kindOf finds the row of a document, which may be nested in another, or lack its apiVersion.
func kindOf(root manifest.Field) (kind, bool) {
	apiVersion := root.Key("apiVersion").Text()
	for _, k := range kinds() {
		if !strings.EqualFold(k.Kind, root.Key("kind").Text()) {
			continue
		}
		guessed := (apiVersion == "" || k.AnyGroup) && slices.ContainsFunc(k.Roles, func(rule roleRule) bool { return len(rule.find(root)) > 0 })
		if guessed || apiVersion != "" && groupOf(apiVersion) == groupOf(k.APIVersion) || k.isRetired(apiVersion) {
			return k, true
		}
	}
	return kind{}, false
}

func groupOf(apiVersion string) string { return manifest.NewID(apiVersion, "", "", "").Group }

func (k kind) isRetired(apiVersion string) bool {
	return slices.Contains(k.Retired, apiVersion) || slices.Contains(k.Retired, groupOf(apiVersion))
}

func (r roleRule) find(root manifest.Field) []manifest.Field {
	if r.Each == "" {
		return []manifest.Field{root}
	}
	return slices.DeleteFunc(root.Find(r.Each), func(f manifest.Field) bool { return !f.Exists() })
}

// below follows a path that may be empty.
func below(f manifest.Field, path string) manifest.Field {
	if path == "" {
		return f
	}
	return f.At(path)
}
