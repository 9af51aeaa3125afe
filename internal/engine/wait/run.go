package wait

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/sethvargo/go-retry"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

const (
	// Heartbeat is the longest silence while waiting.
	Heartbeat = 30 * time.Second
	tick      = 200 * time.Millisecond
	// writeGrace is how long a write that is under way may take after the wait has ended.
	writeGrace = 5 * time.Second
)

// Progress is one look at a running wait.
type Progress struct {
	Elapsed time.Duration
	Objects []Status
	// Operations holds GKE's word on the objects that it works on.
	Operations map[manifest.ID]string
	// Notes are said once.
	Notes     []string
	Heartbeat bool
}

// Job is one wait.
type Job struct {
	Client *kube.Client
	Limits Limits
	Goals  []Goal
	// Write applies or deletes an unwritten goal once its needs are met. It returns the object, or nil for a delete.
	Write func(context.Context, manifest.ID) (*kube.Object, error)
	// Differs names a field in which a live object is not what the source declares. It may be nil.
	Differs func(*kube.Object) string
	// Google and Declared serve the goals that are to be confirmed.
	Google   *api.Client
	Declared func(*kube.Object) Declared
	// Look returns what is wrong with the controller of a namespace.
	Look func(ctx context.Context, namespace string) []finding.Finding
	// Once takes one look and does not wait.
	Once      bool
	Heartbeat time.Duration
	Emit      func(Progress)
}

// runner feeds the judge. Everything that happens is a function run on its one goroutine.
type runner struct {
	Job
	judge *Judge
	ctx   context.Context
	inbox chan func(now time.Time)
	jobs  sync.WaitGroup

	live       kube.Snapshot
	unlisted   int
	followed   map[kube.Query]bool
	early      []func(now time.Time)
	writing    map[manifest.ID]bool
	confirming map[manifest.ID]bool
	looking    map[string]bool
	operations map[manifest.ID]string
	notes      []string
	log        finding.Log
	lastOutage time.Time
	fatal      error
}

// Run waits until the judge decides or ctx ends; the cause of that end goes into the diagnosis.
func (job Job) Run(ctx context.Context) Outcome {
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	began := time.Now()
	r := &runner{
		Job: job, judge: NewJudge(began, job.Limits, job.Goals), ctx: background, inbox: make(chan func(time.Time), 1024),
		live: kube.Snapshot{}, followed: map[kube.Query]bool{}, writing: map[manifest.ID]bool{}, confirming: map[manifest.ID]bool{},
		looking: map[string]bool{}, operations: map[manifest.ID]string{},
	}
	defer r.jobs.Wait()
	defer stop()
	r.followGoals()

	why := r.loop(ctx, began)
	r.finishWrites()
	assessment := r.judge.Assess(time.Now())
	r.emit(began, assessment, false)
	outcome := assessment.Conclude(why)
	if r.unlisted > 0 && outcome.Verdict == AllReady {
		outcome.Verdict = Overdue // the Events might have said otherwise
	}
	if r.fatal != nil {
		outcome.Findings = append([]finding.Finding{job.Client.Explain("watch the objects", r.fatal)}, outcome.Findings...)
	}
	outcome.Merge(r.log)
	return outcome
}

func (r *runner) loop(ctx context.Context, began time.Time) (why string) {
	ticker, heartbeat := time.NewTicker(tick), time.NewTicker(r.Heartbeat)
	defer ticker.Stop()
	defer heartbeat.Stop()
	for {
		beat := false
		select {
		case <-ctx.Done():
			return context.Cause(ctx).Error()
		case handle := <-r.inbox:
			handle(time.Now())
			for range len(r.inbox) {
				(<-r.inbox)(time.Now())
			}
		case <-ticker.C:
		case <-heartbeat.C:
			beat = true
		}
		if r.fatal != nil {
			return "the cluster could not be watched"
		}
		assessment := r.judge.Assess(time.Now())
		r.serveOutside(assessment)
		if r.unlisted > 0 {
			r.emitNotes(began, beat)
			continue
		}
		r.emit(began, assessment, beat)
		if r.Once && assessment.Settled() || !r.Once && assessment.Verdict != Undecided {
			return ""
		}
		r.serve(ctx, assessment, beat)
	}
}

func (r *runner) emit(began time.Time, assessment *Assessment, beat bool) {
	r.Emit(Progress{Elapsed: time.Since(began), Objects: assessment.Objects, Operations: r.operations, Notes: r.notes, Heartbeat: beat})
	r.notes = nil
}

func (r *runner) emitNotes(began time.Time, beat bool) { r.emit(began, &Assessment{}, beat) }

// spawn runs work aside. What it passes to post runs on the runner's goroutine.
func (r *runner) spawn(work func(post func(func(now time.Time)))) {
	r.jobs.Go(func() {
		work(func(handle func(time.Time)) {
			select {
			case r.inbox <- handle:
			case <-r.ctx.Done():
			}
		})
	})
}

// serve starts what the judge asks for.
func (r *runner) serve(ctx context.Context, assessment *Assessment, beat bool) {
	for _, id := range assessment.Writable {
		if !r.writing[id] && len(r.writing) < kube.Parallel && ctx.Err() == nil {
			r.write(id)
		}
	}
	for _, id := range assessment.Unconfirmed {
		if !r.confirming[id] && len(r.confirming) < 4*kube.Parallel {
			r.confirm(id)
		}
	}
	for _, id := range assessment.Stalled {
		if !r.looking[id.Namespace] {
			r.look(id.Namespace, assessment.Stalled)
		}
	}
	for _, status := range assessment.Objects {
		if live := r.live[status.ID]; beat && live != nil && status.State == Waiting && status.BlockedBy == "" && r.judge.objects[status.ID].Confirm {
			r.askProgress(status.ID, r.Declared(live))
		}
	}
}

func (r *runner) write(id manifest.ID) {
	r.writing[id] = true
	r.spawn(func(post func(func(time.Time))) {
		written, err := r.Write(r.ctx, id)
		post(func(now time.Time) {
			delete(r.writing, id)
			if err != nil {
				r.judge.Refused(id, r.Client.Explain("write "+id.Short(), err))
				return
			}
			if written != nil && r.live[id] == nil {
				r.live[id] = written
			}
			r.judge.Wrote(now, id, SightOf(written))
			r.follow([]kube.Ref{r.judge.objects[id].Ref}, false) // its kind may be served only now
		})
	})
}

// finishWrites lets writes that are under way report, so that the outcome says what was written.
func (r *runner) finishWrites() {
	deadline := time.After(writeGrace)
	for len(r.writing) > 0 {
		select {
		case handle := <-r.inbox:
			handle(time.Now())
		case <-deadline:
			return
		}
	}
}

var errBusy = errors.New("GKE is still at work")

// confirm asks GKE until it is no longer busy. The judge bounds that by the object's own limit.
func (r *runner) confirm(id manifest.ID) {
	r.confirming[id] = true
	live := r.live[id]
	declared := r.Declared(live)
	r.spawn(func(post func(func(time.Time))) {
		backoff := retry.WithMaxDuration(time.Hour, retry.WithCappedDuration(Heartbeat/2, retry.NewExponential(500*time.Millisecond)))
		wasBusy := false
		_ = retry.Do(r.ctx, backoff, func(ctx context.Context) error {
			answer := declared.Confirm(ctx, r.Google)
			if answer.Health == Unknown && wasBusy {
				return retry.RetryableError(errBusy) // a failed call does not undo "still provisioning"
			}
			post(func(time.Time) { r.judge.Confirmed(id, live.Generation, answer) })
			if wasBusy = answer.Health == Busy; wasBusy {
				return retry.RetryableError(errBusy)
			}
			return nil
		})
		post(func(time.Time) { delete(r.confirming, id) })
	})
}

func (r *runner) askProgress(id manifest.ID, declared Declared) {
	r.spawn(func(post func(func(time.Time))) {
		pool := ""
		if declared.Pool != nil {
			pool = declared.Pool.Name
		}
		if text, err := r.Google.Progress(r.ctx, declared.Cluster, pool); err == nil {
			post(func(time.Time) { r.operations[id] = text })
		}
	})
}

func (r *runner) look(namespace string, stalled []manifest.ID) {
	r.looking[namespace] = true
	r.spawn(func(post func(func(time.Time))) {
		faults := r.Look(r.ctx, namespace)
		post(func(time.Time) {
			delete(r.looking, namespace)
			var names []string
			for _, id := range stalled {
				if id.Namespace == namespace {
					r.judge.Looked(id, faults)
					names = append(names, id.Short())
				}
			}
			if len(faults) == 0 && !r.Once {
				note := fmt.Sprintf("Config Connector has not acted on %s, though nothing shows that it is down; it is silent for up to two minutes while Google answers with errors", finding.Few(names, 3))
				r.notes = append(r.notes, "warning: "+note)
				if r.log.Count(finding.Warning) < maxCauses {
					r.log.Add(r.judge.objects[stalled[0]].at(nil, finding.Warnf(rule.ControllerSilent, "%s", note).WithFix("if this recurs, run kfgke doctor and read the controller's log")))
				}
			}
		})
	})
}
