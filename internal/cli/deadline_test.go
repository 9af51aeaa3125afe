package cli

import (
	"strings"
	"testing"
	"time"
)

func TestTheDeadlineComesBeforeGitLabsOwn(t *testing.T) {
	now := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	for name, c := range map[string]struct {
		env   map[string]string
		after time.Duration
		says  string
	}{
		"no job":         {nil, 2 * time.Hour, "--timeout"},
		"a job half run": {map[string]string{"CI_JOB_TIMEOUT": "3600", "CI_JOB_STARTED_AT": "2026-01-01T11:30:00Z"}, 29 * time.Minute, "GitLab"},
		"a script limit": {map[string]string{"CI_JOB_TIMEOUT": "3600", "RUNNER_SCRIPT_TIMEOUT": "10m"}, 9 * time.Minute, "10m"},
		"a short job":    {map[string]string{"CI_JOB_TIMEOUT": "20"}, 15 * time.Second, "GitLab"},
		"a longer job":   {map[string]string{"CI_JOB_TIMEOUT": "86400"}, 2 * time.Hour, "--timeout"},
	} {
		at, cause := deadline(now, 2*time.Hour, func(key string) string { return c.env[key] })
		if at.Sub(now) != c.after || !strings.Contains(cause.Error(), c.says) {
			t.Errorf("%s: after %s, %v", name, at.Sub(now), cause)
		}
	}
}
