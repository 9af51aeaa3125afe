package kit

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kfgke/kfgke/internal/finding"
)

// Report is a publicly reported fault, from the shared folder of reports.
type Report struct {
	Dir      string
	Stage    string           `json:"stage"`
	Field    string           `json:"field"`
	Also     []string         `json:"also"`
	Severity finding.Severity `json:"severity"`
	// Evidence is the message that the reporter saw.
	Evidence string `json:"evidence"`
}

// Reports reads the reports of some stages, or skips the test.
func Reports(t testing.TB, stages ...string) (reports []Report) {
	t.Helper()
	files, _ := filepath.Glob(Shared(t, "reports") + "/*/case.json")
	for _, file := range files {
		report := Report{Dir: filepath.Dir(file)}
		Must(t, json.Unmarshal([]byte(Read(t, file)), &report))
		if slices.Contains(stages, report.Stage) {
			reports = append(reports, report)
		}
	}
	if len(reports) == 0 {
		t.Fatalf("there is no report of the stages %v", stages)
	}
	return reports
}

// IsNamedBy reports whether a finding is at the report's field, and at least as severe.
func (r Report) IsNamedBy(found finding.Finding) bool {
	severe := found.Severity == finding.Error || found.Severity == r.Severity
	return severe && slices.ContainsFunc(append([]string{r.Field}, r.Also...), func(key string) bool { return strings.Contains(found.Field, key) })
}
