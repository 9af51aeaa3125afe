package cli

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"time"
)

// jobMargin leaves time to diagnose, write reports and upload them before GitLab kills a job.
const jobMargin = time.Minute

func withDeadline(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	at, cause := deadline(time.Now(), timeout, os.Getenv)
	return context.WithDeadlineCause(ctx, at, cause)
}

// deadline is the earlier of --timeout and the CI job's own limits.
func deadline(now time.Time, timeout time.Duration, env func(string) string) (time.Time, error) {
	at, cause := now.Add(timeout), fmt.Errorf("the --timeout of %s ran out", timeout)
	started, err := time.Parse(time.RFC3339, env("CI_JOB_STARTED_AT"))
	if err != nil {
		started = now
	}
	seconds, _ := strconv.Atoi(env("CI_JOB_TIMEOUT"))
	script, _ := time.ParseDuration(env("RUNNER_SCRIPT_TIMEOUT"))
	for _, limit := range []time.Duration{time.Duration(seconds) * time.Second, script} {
		if end := started.Add(limit - min(jobMargin, limit/4)); limit > 0 && end.Before(at) {
			at, cause = end, fmt.Errorf("the GitLab job's timeout of %s is about to run out", limit)
		}
	}
	return at, cause
}
