package wait

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/sethvargo/go-retry"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
)

var errBusy = errors.New("the cloud is still at work")

// confirm asks about a resource until it is no longer busy. The judge bounds that by the object's own limit.
func (r *runner) confirm(id manifest.ID) {
	r.confirming[id] = true
	live, change, investigator := r.live[id], r.judge.objects[id].Confirm, r.Drivers.InvestigatorOf(id)
	r.spawn(func(post poster) {
		pauses := retry.WithCappedDuration(Heartbeat/2, retry.NewExponential(500*time.Millisecond))
		wasBusy := false
		_ = retry.Do(r.ctx, retry.WithMaxDuration(time.Hour, pauses), func(ctx context.Context) error {
			answer := investigator.Confirm(ctx, change, live)
			if answer.Health == engine.Unanswered && wasBusy {
				return retry.RetryableError(errBusy) // a failed call does not undo "still provisioning"
			}
			post(func(time.Time) { r.judge.Confirmed(id, live.Generation, answer) })
			if wasBusy = answer.Health == engine.Busy; wasBusy {
				return retry.RetryableError(errBusy)
			}
			return nil
		})
		post(func(time.Time) { delete(r.confirming, id) })
	})
}

func (r *runner) askActivities(objects []Status) {
	for _, status := range objects {
		id := status.ID
		live, change := r.live[id], r.judge.objects[id].Confirm
		if live == nil || change == nil || status.State != Waiting || status.BlockedBy != "" {
			continue
		}
		r.spawn(func(post poster) {
			activity := r.Drivers.InvestigatorOf(id).Activity(r.ctx, change, live)
			post(func(time.Time) { r.activities[id] = activity })
		})
	}
}

// examine looks at one silent object's controller, for all the silent ones of its namespace.
func (r *runner) examine(id manifest.ID, silent []manifest.ID) {
	r.examining[id.Namespace] = true
	live, investigator := r.live[id], r.Drivers.InvestigatorOf(id)
	neighbours := slices.DeleteFunc(slices.Clone(silent), func(other manifest.ID) bool {
		return other.Namespace != id.Namespace
	})
	r.spawn(func(post poster) {
		var faults []finding.Finding
		if investigator != nil && live != nil {
			faults = investigator.WhySilent(r.ctx, live)
		}
		post(func(time.Time) {
			delete(r.examining, id.Namespace)
			for _, neighbour := range neighbours {
				r.judge.Examined(neighbour, faults)
			}
			if len(faults) == 0 && !r.Once {
				r.warnOfSilence(neighbours)
			}
		})
	})
}

// warnOfSilence leaves out the objects that were only woken, where silence is a good answer.
func (r *runner) warnOfSilence(silent []manifest.ID) {
	var first *tracked
	var names []string
	for _, id := range silent {
		if o := r.judge.objects[id]; o.seen != nil && (o.reacted || o.Gone) {
			first, names = cmp.Or(first, o), append(names, id.Short())
		}
	}
	if first == nil {
		return
	}
	note := fmt.Sprintf("%s has not acted on %s, though nothing shows that it is down; "+
		"it is silent for up to two minutes while the cloud answers with errors",
		first.seen.Controller, finding.Few(names, 3))
	if r.notes = append(r.notes, "warning: "+note); r.log.Count(finding.Warning) < maxCauses {
		r.log.Add(first.place(finding.Warnf(rule.ControllerSilent, "%s", note).
			WithFix("if this recurs, run kfgke doctor and read the controller's log")))
	}
}
