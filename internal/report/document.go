// Package report prints what a command found: as text, JSON, Markdown and GitLab's report formats.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/kfgke/kfgke/internal/check/fix"
	"github.com/kfgke/kfgke/internal/check/workload"
	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/engine/plan"
	"github.com/kfgke/kfgke/internal/engine/wait"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/facts"
	"github.com/kfgke/kfgke/internal/manifest"
)

// Document is the whole result of one command. Its JSON keys are a public contract.
type Document struct {
	Findings   []finding.Finding    `json:"findings"`
	Skipped    []finding.Skipped    `json:"skipped,omitzero"`
	Changes    []*plan.Change       `json:"changes,omitzero"`
	Objects    []wait.Status        `json:"objects,omitzero"`
	Pools      []Pool               `json:"pools,omitzero"`
	Checks     []finding.Passed     `json:"checks,omitzero"`
	Placements []workload.Placement `json:"placements,omitzero"`
	Fixed      []fix.Fixed          `json:"fixed,omitzero"`
	// Files lists what was written.
	Files     []string     `json:"files,omitzero"`
	Manifests []plan.Tree  `json:"manifests,omitzero"`
	Versions  *Versions    `json:"versions,omitempty"`
	Rules     []rule.Entry `json:"rules,omitzero"`
	Context   string       `json:"context,omitempty"`
	Version   string       `json:"version,omitempty"`
	ExitCode  int          `json:"exitCode"`

	Command string `json:"-"`
	// Checked names the objects that were judged, and Cluster the one cluster among them.
	Checked []string `json:"-"`
	Cluster Cluster  `json:"-"`
	// Root is the top of the Git repository, from which reports count paths.
	Root string `json:"-"`
	// Secrets are hidden in all that is taken in.
	Secrets manifest.Secrets `json:"-"`
}

// Cluster names a GKE cluster for later jobs.
type Cluster struct{ Name, Project, Location string }

// Versions is what GKE offers, and how that is known.
type Versions struct {
	Source string `json:"source"`
	// AsOf is a date. It is empty for a saved file that does not say.
	AsOf     string          `json:"asOf"`
	AgeDays  int             `json:"ageDays"`
	Channels []facts.Channel `json:"channels"`
	Schedule []facts.Release `json:"schedule,omitzero"`
}

// Pool sums a node pool up as it is declared.
type Pool struct {
	Object       string `json:"object"`
	Name         string `json:"name"`
	MachineType  string `json:"machineType"`
	Provisioning string `json:"provisioning"`
	GPUType      string `json:"gpuType,omitempty"`
	GPUCount     int    `json:"gpuCount,omitempty"`
	MinNodes     int    `json:"minNodes"`
	MaxNodes     int    `json:"maxNodes"`
	// Unproven is set for a GPU pool that starts with no node.
	Unproven bool `json:"capacityUnproven,omitempty"`
}

// PoolsOf sums up the pools that outlast their cluster's creation.
func PoolsOf(set *kcc.Set) []Pool {
	var pools []Pool
	for _, pool := range set.Pools() {
		if !pool.Temporary {
			pools = append(pools, Pool{
				Object: pool.Object.String(), Name: pool.Name, MachineType: pool.MachineType, Provisioning: pool.Provisioning(),
				GPUType: pool.GPUType, GPUCount: pool.GPUCount, MinNodes: pool.Min, MaxNodes: pool.Max, Unproven: pool.GPUCount > 0 && pool.Initial == 0,
			})
		}
	}
	return pools
}

// Add takes a log in, without the credentials that a server may have quoted.
func (d *Document) Add(log finding.Log) {
	log = d.Secrets.HideInLog(log)
	for _, found := range log.Findings {
		found.Message, found.Fix = Redact(found.Message), Redact(found.Fix)
		detail := found.Detail
		found.Detail = nil
		for _, line := range detail {
			found.Detail = append(found.Detail, Redact(line))
		}
		d.Findings = append(d.Findings, found)
	}
	all := finding.Log{Skipped: d.Skipped}
	for _, skipped := range log.Skipped {
		all.Skip(skipped.Check, "%s", Redact(skipped.Reason))
	}
	d.Skipped = all.Skipped
}

// SetObjects takes the objects' states in.
func (d *Document) SetObjects(objects []wait.Status) {
	d.Objects = nil
	for _, status := range objects {
		status.Message = d.Secrets.Hide(Redact(status.Message))
		d.Objects = append(d.Objects, status)
	}
}

// Count counts the findings of one severity.
func (d *Document) Count(severity finding.Severity) int {
	log := finding.Log{Findings: d.Findings}
	return log.Count(severity)
}

// JSON writes the document.
func JSON(w io.Writer, d *Document) error {
	whole := *d
	if whole.Findings == nil {
		whole.Findings = []finding.Finding{}
	}
	return writeJSON(w, whole)
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// PlanSummary counts a plan's actions in one line.
func PlanSummary(changes []*plan.Change) string {
	var parts []string
	for _, kind := range []struct {
		action plan.Action
		words  string
	}{
		{plan.Create, "to create"}, {plan.Update, "to update"}, {plan.Recreate, "to recreate"}, {plan.Delete, "to delete"},
		{plan.Blocked, "blocked"}, {plan.Orphan, "orphaned"},
	} {
		if count := plan.Count(changes, kind.action); count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, kind.words))
		}
	}
	unchanged := fmt.Sprintf("%d unchanged", plan.Count(changes, plan.Unchanged))
	if len(parts) == 0 {
		return "No changes: " + unchanged + "."
	}
	return "Plan: " + strings.Join(append(parts, unchanged), ", ") + "."
}

// Tally counts errors and warnings in words.
func (d *Document) Tally() string {
	return finding.Plural(d.Count(finding.Error), "error") + ", " + finding.Plural(d.Count(finding.Warning), "warning")
}
