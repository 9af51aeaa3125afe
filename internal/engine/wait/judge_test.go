package wait_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kfgke/kfgke/internal/engine/wait"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/test/kit"
)

const (
	poolAPI      = "container.cnrm.cloud.google.com/v1beta1"
	quotaMessage = "Update call failed: googleapi: Error 403: Insufficient regional quota to satisfy request"
)

var pool = kube.Ref{ID: manifest.NewID(poolAPI, "ContainerNodePool", "demo-project", "gpu"), APIVersion: poolAPI}

func TestNoOrderOfEventsIsGreenWithoutReadiness(t *testing.T) {
	reasons := []string{"", "UpToDate", "Updating", "UpdateFailed", "DependencyNotReady", "Deleting"}
	kit.Property(t, 2000, func(r *rapid.T) {
		now, confirm := kit.Today, rapid.Bool().Draw(r, "confirm")
		judge := wait.NewJudge(now, wait.DefaultLimits, []wait.Goal{{Ref: pool, Confirm: confirm}})
		var last *wait.Sight
		var healthy bool
		generation := int64(1)
		r.Repeat(map[string]func(*rapid.T){
			"see": func(r *rapid.T) {
				generation += rapid.Int64Range(0, 1).Draw(r, "edit")
				reason := rapid.SampledFrom(reasons).Draw(r, "reason")
				last = &wait.Sight{
					UID: "one", Generation: generation, Observed: rapid.Int64Range(0, generation).Draw(r, "observed"),
					Ready: reason == "UpToDate", Reason: reason, Message: quotaMessage, Deleting: rapid.IntRange(0, 9).Draw(r, "deleting") == 0,
				}
				judge.See(now, pool.ID, last)
			},
			"vanish": func(*rapid.T) { last = nil; judge.See(now, pool.ID, nil) },
			"warn": func(r *rapid.T) {
				judge.Warn(now, pool.ID, wait.Warning{Name: "e", UID: "one", Reason: "UpdateFailed", Message: quotaMessage, Count: rapid.Int32Range(1, 5).Draw(r, "count"), Last: now})
			},
			"confirm": func(*rapid.T) {
				healthy = true
				judge.Confirmed(pool.ID, generation, wait.Confirmation{Health: wait.Healthy})
			},
			"pass": func(r *rapid.T) {
				now = now.Add(time.Duration(rapid.IntRange(1, 400).Draw(r, "seconds")) * time.Second)
			},
			"": func(r *rapid.T) {
				ready := last != nil && last.Ready && last.Observed == last.Generation && !last.Deleting && (healthy || !confirm)
				if judge.Assess(now).Verdict == wait.AllReady && !ready {
					r.Fatalf("green at %+v", last)
				}
			},
		})
	})
}

func TestAFailureThatKeepsComingEndsTheWaitAfterRetryFor(t *testing.T) {
	judge := wait.NewJudge(kit.Today, wait.DefaultLimits, []wait.Goal{{Ref: pool}})
	for second := 0; second <= 200; second += 40 {
		now := kit.Today.Add(time.Duration(second) * time.Second)
		judge.See(now, pool.ID, &wait.Sight{UID: "one", Generation: 1, Observed: 1, Reason: "UpdateFailed", Message: quotaMessage})
		judge.See(now, pool.ID, &wait.Sight{UID: "one", Generation: 1, Observed: 1, Reason: "Updating"})
		if failed := judge.Assess(now).Verdict == wait.SomeFailed; failed != (second >= 180) {
			t.Errorf("at %d s, failed is %v", second, failed)
		}
	}
}

func TestEveryFailureHasACataloguedRuleAndAFix(t *testing.T) {
	for _, failure := range append(wait.Failures(), wait.Classify("UpdateFailed", "something new")) {
		if failure.Rule == 0 || failure.Fix == "" {
			t.Errorf("got %+v", failure)
		}
	}
}

func TestReportedMessagesAreKnown(t *testing.T) {
	unknown := wait.Classify("UpdateFailed", "something new").Rule
	for _, report := range kit.Reports(t, "wait") {
		// Missing CRDs are the doctor's, and a reference's cause is its target's.
		if !strings.Contains(report.Evidence, "no matches for kind") && !strings.HasPrefix(report.Evidence, "reference ") && wait.Classify("UpdateFailed", report.Evidence).Rule == unknown {
			t.Errorf("%s is not known: %s", filepath.Base(report.Dir), report.Evidence)
		}
	}
	// The rows of GKE's messages have a letter in their second column.
	facts := kit.Read(t, kit.Shared(t, "facts", "conditions-errors.md"))
	rows := regexp.MustCompile("(?m)^\\| `([^`]+)`[^|]*\\| ([A-Z])[ /]").FindAllStringSubmatch(facts, -1)
	for _, row := range rows {
		if failure := wait.Classify("UpdateFailed", row[1]); failure.Rule == unknown && strings.Contains(row[1], " ") {
			t.Errorf("%q is not known", row[1])
		}
	}
	if len(rows) < 10 {
		t.Errorf("only %d messages were read", len(rows))
	}
}
