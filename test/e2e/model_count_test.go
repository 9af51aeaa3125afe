package e2e

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
)

// modelOutcomes counts what the runs reached.
type modelOutcomes struct {
	lock   sync.Mutex
	counts map[string]int
}

func (m *modelOutcomes) add(outcome string) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.counts[outcome]++
}

func (m *modelOutcomes) String() string {
	lines := []string{"what the runs reached:"}
	for _, outcome := range slices.Sorted(maps.Keys(m.counts)) {
		lines = append(lines, fmt.Sprintf("%6d %s", m.counts[outcome], outcome))
	}
	return strings.Join(lines, "\n")
}

// wantVariety fails a generator that would pass with any product.
func (m *modelOutcomes) wantVariety(t *testing.T) {
	for _, outcome := range []string{
		"all: green", "all: refused", "all: killed",
		"resources: deleted", "resources: pruned", "resources: recreated", "resources: abandoned",
	} {
		if m.counts[outcome] == 0 {
			t.Errorf("no run reached %q", outcome)
		}
	}
}

func (c modelCommand) sort() string {
	for _, flag := range []string{"--recreate", "--prune", "--abandon"} {
		if slices.Contains(c.flags, flag) {
			return c.verb + " " + flag
		}
	}
	return c.verb
}

func (m *modelOutcomes) count(run modelRun) {
	ending := map[int]string{0: "green", 1: "refused", 3: "failed", exitKilled: "killed"}[run.ExitCode]
	for _, sort := range []string{"all", run.sort()} {
		m.add(sort + ": ran")
		m.add(sort + ": " + ending)
		if len(run.lost()) > 0 {
			m.add(sort + ": took a resource")
		}
	}
	for _, o := range run.before.objects {
		change, removed := run.removal(o)
		switch {
		case !removed:
		case change.keepsResource() && run.after.objects[change.Object] == nil:
			m.add("resources: abandoned")
		case !slices.Contains(run.lost(), o.resource):
		case change.Action == "recreate":
			m.add("resources: recreated")
		case run.verb == "apply":
			m.add("resources: pruned")
		default:
			m.add("resources: deleted")
		}
	}
}
