package wait

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/schema"
)

// State is where an object stands.
type State string

// The states of the JSON output. An object whose goal is to be gone is Ready once it is.
const (
	Ready      State = "ready"
	Waiting    State = "waiting"
	Failed     State = "failed"
	NotApplied State = "not-applied"
)

// Status is one object's verdict.
type Status struct {
	Object  string `json:"object"`
	State   State  `json:"state"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
	// BlockedBy is the object that this one waits for.
	BlockedBy string `json:"blockedBy,omitempty"`
	// Confirmed is set when GKE itself agreed.
	Confirmed bool `json:"confirmed,omitempty"`

	ID      manifest.ID   `json:"-"`
	Needs   []manifest.ID `json:"-"`
	Elapsed time.Duration `json:"-"`
	// Troubled is set while a failure shows that may yet clear. Slow is set past the usual time.
	Troubled bool `json:"-"`
	Slow     bool `json:"-"`
	// UID and Suspect are what the inventory keeps.
	UID, Suspect string `json:"-"`
}

type verdict struct {
	Status
	blocker *tracked
	// cause is set for a failure, final or not. overdue is set when the object's own time is up.
	cause   *finding.Finding
	overdue string
}

// Verdict is how a wait stands as a whole.
type Verdict int

// The verdicts. Only Undecided lets the wait go on.
const (
	Undecided Verdict = iota
	AllReady
	SomeFailed
	Overdue
)

// Assessment is the judgement at one moment, and what the judge would like to know next.
type Assessment struct {
	Verdict Verdict
	Objects []Status
	// Writable have all they need. Unconfirmed are ready by Config Connector's word alone.
	// Stalled have not been noticed. Outside are objects to start watching.
	Writable, Unconfirmed, Stalled []manifest.ID
	Outside                        []kube.Ref

	judge    *Judge
	now      time.Time
	verdicts map[*tracked]*verdict
}

// Assess judges every object.
func (j *Judge) Assess(now time.Time) *Assessment {
	a := &Assessment{Verdict: AllReady, judge: j, now: now, verdicts: map[*tracked]*verdict{}}
	for _, o := range j.order {
		if !o.outside {
			a.Objects = append(a.Objects, a.of(o).Status)
		}
	}
	// An outside object has a verdict only while it blocks a goal.
	for _, v := range a.verdicts {
		switch {
		case v.State == Failed:
			a.Verdict = SomeFailed
		case v.overdue != "" && a.Verdict != SomeFailed:
			a.Verdict = Overdue
		case v.State != Ready && a.Verdict == AllReady:
			a.Verdict = Undecided
		}
	}
	return a
}

func (a *Assessment) of(o *tracked) *verdict {
	if v := a.verdicts[o]; v != nil {
		return v
	}
	v := &verdict{Status: Status{Object: o.String(), ID: o.ID, Needs: o.Needs, State: Waiting}}
	a.verdicts[o] = v // set first, so that a cycle among live objects ends
	a.decide(o, v)
	if v.blocker != nil {
		v.BlockedBy, o.since = v.blocker.String(), a.now // its own time has not begun
	}
	if v.State != Ready || o.ended.IsZero() {
		o.ended = a.now
	}
	v.Elapsed, v.UID, v.Suspect = o.ended.Sub(o.began), o.UID, o.Suspect
	return v
}

func (a *Assessment) decide(o *tracked, v *verdict) {
	sight := o.sight
	switch {
	case o.refusal != nil:
		v.Reason = "Refused"
		v.fail(*o.refusal)
	case o.Unwritten:
		v.State, v.Reason = NotApplied, "Queued"
		if v.blocker = a.unmetNeed(o); v.blocker == nil {
			a.Writable = append(a.Writable, o.ID)
		} else {
			v.Message = "after " + v.blocker.Short()
		}
	case !o.known:
	case o.Gone && sight == nil:
		v.State, v.Reason = Ready, "Deleted"
	case !o.Gone && !o.outside && (o.vanished || sight != nil && sight.Deleting):
		v.Reason = "Deleted"
		v.fail(o.at(nil, finding.Errorf(rule.ObjectDeleted, "%s was deleted, or is being deleted", o.Short())).WithFix("find out who deleted it, then run kfgke apply to create it again"))
	case sight == nil || sight.Differs != "":
		v.State, v.Reason, v.Message = NotApplied, "NotFound", "it is not on the cluster"
		if sight != nil {
			v.Reason, v.Message = "Differs", "the live object differs from the source at "+sight.Differs
		}
		if a.now.Sub(o.began) >= a.judge.limits.StallAfter {
			v.overdue = v.Message
		}
	case sight.Ready && sight.current() && !o.Gone && !sight.Deleting:
		a.decideReady(o, v)
	default:
		a.decideUnready(o, v)
	}
}

func (v *verdict) fail(cause finding.Finding) {
	v.State, v.cause, v.Message = Failed, &cause, cmp.Or(v.Message, cause.Message)
}

func (a *Assessment) unmetNeed(o *tracked) *tracked {
	var unmet *tracked
	for _, id := range o.Needs {
		if need := a.judge.objects[id]; need != nil && a.of(need).State != Ready && (unmet == nil || a.of(need).cause != nil) {
			unmet = need
		}
	}
	return unmet
}

func (a *Assessment) decideReady(o *tracked, v *verdict) {
	v.Reason = o.sight.Reason
	switch cloud := o.cloud; {
	case o.Confirm && cloud.Health == Unasked:
		v.Reason = "Confirming"
		a.Unconfirmed = append(a.Unconfirmed, o.ID)
	case cloud.Health == Busy:
		v.Reason, v.Message = "Provisioning", cloud.Message
		a.checkTime(o, v)
	case cloud.Health == Broken:
		v.Reason = "Unhealthy"
		v.fail(o.unhealthy(cloud))
	case o.Suspect != "":
		v.Reason = "Unhealthy"
		v.fail(o.suspected())
	default:
		v.State, v.Confirmed = Ready, cloud.Health == Healthy
	}
}

func (a *Assessment) decideUnready(o *tracked, v *verdict) {
	sight := o.sight
	switch v.Reason, v.Message = sight.Reason, ownWords(sight.Message); {
	case sight.Reason == "":
		v.Reason, v.Message = "NoStatus", "Config Connector has not reported on it"
	case !sight.current() && !sight.working():
		v.Reason, v.Message = "Stale", "Config Connector has not seen the latest change"
	case sight.working():
		v.Message = ""
	}
	if sight.blocked() && sight.current() && !o.Gone && a.decideBlocked(o, v) {
		return
	}
	if o.failure != nil && a.decideFailing(o, v) {
		return
	}
	unnoticed := v.Reason == "NoStatus" || v.Reason == "Stale"
	if kcc.Manages(o.ID) && (unnoticed && a.now.Sub(o.since) >= a.judge.limits.StallAfter || v.Reason == "Unmanaged") {
		if !o.looked {
			a.Stalled = append(a.Stalled, o.ID)
		} else if len(o.controller) > 0 {
			v.Message = o.controller[0].Message
			v.fail(o.at(nil, o.controller[0]))
			return
		}
	}
	a.checkTime(o, v)
}

// decideBlocked follows a reference. It returns false if the target is fine, and Config
// Connector has only to notice.
func (a *Assessment) decideBlocked(o *tracked, v *verdict) bool {
	named := dependency.FindStringSubmatch(o.sight.Message)
	if named == nil {
		return false
	}
	id := kcc.TargetID(named[1], cmp.Or(named[2], o.Namespace), named[3])
	target := a.judge.objects[id]
	if target == nil {
		target = a.judge.track(a.now, Goal{Ref: kube.Ref{ID: id, APIVersion: schema.APIVersionOf(id.Kind)}})
		target.outside = true
		a.Outside = append(a.Outside, target.Ref)
	}
	switch {
	case target.hidden && v.Reason == "DependencyNotFound":
		if o.failure == nil {
			o.fail(a.now, v.Reason, o.sight.Message) // it may exist by now, so it gets --retry-for
		}
		return false
	case target.hidden:
		return false
	case target.outside && target.known && target.sight == nil:
		v.fail(o.missing(id))
	case a.of(target).State == Ready:
		return false
	default:
		v.blocker = target
	}
	return true
}

// decideFailing returns true if the failure, or what may be causing it, settles the verdict.
func (a *Assessment) decideFailing(o *tracked, v *verdict) bool {
	f := o.failure
	v.Message = ownWords(f.message)
	// Applied all at once, an object fails until its API, roles or cluster are there.
	if need := a.unmetNeed(o); need != nil && (!f.Edit || need.written || need.Unwritten) {
		f.first, f.last, f.lenient, v.blocker = a.now, a.now, f.lenient || f.Edit, need
		return true
	}
	cause := o.failed()
	v.cause, v.Troubled = &cause, true
	retryFor := a.judge.limits.RetryFor
	stillShowing := !o.sight.working() && a.now.Sub(f.first) >= retryFor
	cameAgain := f.last.After(f.first) && f.last.Sub(f.first) >= retryFor
	if f.Edit && !f.lenient || stillShowing || cameAgain {
		v.Reason = f.reason
		v.fail(cause)
	}
	return v.State == Failed
}

// tryLimits returns Config Connector's own limit for one try, and the time that one usually takes.
func (o *tracked) tryLimits() (limit, usual time.Duration) {
	switch {
	case kcc.Is(o.ID, kcc.KindCluster) && o.sight.InCloud && !o.Gone:
		return 60 * time.Minute, 20 * time.Minute
	case kcc.Is(o.ID, kcc.KindCluster):
		return 40 * time.Minute, 12 * time.Minute
	case kcc.Is(o.ID, kcc.KindPool):
		return 30 * time.Minute, 6 * time.Minute
	case kcc.Is(o.ID, "SQLInstance"):
		return 30 * time.Minute, 15 * time.Minute
	}
	return 10 * time.Minute, 3 * time.Minute
}

func (a *Assessment) checkTime(o *tracked, v *verdict) {
	limit, usual := o.tryLimits()
	v.Slow = a.now.Sub(o.since) >= usual
	if a.now.Sub(o.since) >= limit {
		v.overdue = fmt.Sprintf("it has used up the %.0f minutes that one try may take", limit.Minutes())
	}
}

// Settled reports whether the judge has heard of every object that it has a verdict on.
func (a *Assessment) Settled() bool {
	for o := range a.verdicts {
		if !o.known && !o.Unwritten {
			return false
		}
	}
	return len(a.Unconfirmed) == 0 && len(a.Stalled) == 0
}

// blockedBehind lists the chains of goals that wait, directly or not, for each cause.
func (a *Assessment) blockedBehind() map[*tracked][][]string {
	chains := map[*tracked][][]string{}
	for _, o := range a.judge.order {
		if v := a.verdicts[o]; v == nil || v.blocker == nil {
			continue
		}
		chain, root := []string{o.Short()}, a.verdicts[o].blocker
		for ; !slices.Contains(chain, root.Short()) && a.verdicts[root] != nil && a.verdicts[root].blocker != nil; root = a.verdicts[root].blocker {
			chain = append(chain, root.Short())
		}
		chains[root] = append(chains[root], append(chain, root.Short()))
	}
	return chains
}
