// Package wait decides when objects are ready, have failed, or have taken too long. Config
// Connector has no terminal state, so the Judge decides, from what has been seen and the time alone.
package wait

import (
	"cmp"
	"time"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// Limits are the user's bounds.
type Limits struct {
	// RetryFor is how long a failure that the world can mend may last.
	RetryFor time.Duration
	// StallAfter is how long an object may go unnoticed before the controller is looked at.
	StallAfter time.Duration
}

// DefaultLimits outlast Config Connector's longest pause between tries, which is two minutes.
var DefaultLimits = Limits{RetryFor: 3 * time.Minute, StallAfter: 45 * time.Second}

// Goal is one object to wait for.
type Goal struct {
	kube.Ref
	// Source is where findings point. It is nil for an object that left the source.
	Source *manifest.Object
	// Needs must reach their goals first.
	Needs []manifest.ID
	// Unwritten is set while this run has yet to write, or delete, the object.
	Unwritten bool
	// Gone makes the goal the object's absence.
	Gone bool
	// Confirm is set if GKE will be asked before the object counts as ready.
	Confirm bool
	// UID is the object that is meant, if that is known. Suspect is what an earlier run held against it.
	UID, Suspect string
}

// Sight is an object at one moment.
type Sight struct {
	UID                  string
	Generation, Observed int64
	Ready                bool
	Reason, Message      string
	Deleting             bool
	// InCloud is set once the resource is known to exist, so that a try is an update.
	InCloud bool
	// SpecChanged is the last write to the spec, by the server's clock.
	SpecChanged time.Time
	// Differs names a field in which the object is not what the source declares.
	Differs string
}

func (s *Sight) current() bool { return s.Observed >= s.Generation }

func (s *Sight) working() bool {
	return s.Reason == "Updating" || s.Reason == "Deleting" || s.Reason == "Deleted" || s.Reason == "Creating"
}

func (s *Sight) blocked() bool {
	return s.Reason == "DependencyNotReady" || s.Reason == "DependencyNotFound"
}

func (s *Sight) failing() bool { return !s.Ready && s.Reason != "" && !s.working() && !s.blocked() }

// Warning is a Warning Event.
type Warning struct {
	Name, UID       string
	Reason, Message string
	Count           int32
	// Last is by the server's clock.
	Last time.Time
	// NoTrySince is set if the Events show that no later try began.
	NoTrySince bool
}

// Health is GKE's word on an object that Config Connector calls ready.
type Health int

// What GKE can say.
const (
	Unasked Health = iota
	Healthy
	Busy
	Broken
	Unknown
)

// Confirmation is one answer from GKE.
type Confirmation struct {
	Health  Health
	Message string
	// Field is what is not as declared, as a path under spec.
	Field string
}

// failure is the last failure of an object's current generation.
type failure struct {
	Failure
	reason, message string
	first, last     time.Time
	// lenient is set when this run changed something that may mend it without a new generation.
	lenient bool
}

type tracked struct {
	Goal
	// outside marks an object that is not a goal, but that a goal refers to.
	outside bool
	// known is set once the server has said whether it exists; hidden if it refuses to.
	known, hidden bool
	sight         *Sight
	vanished      bool
	written       bool
	refusal       *finding.Finding

	failure *failure
	// outdated holds failures seen at earlier generations, whose Events may still arrive.
	outdated     map[string]bool
	counted      map[string]int32
	failedCreate string

	cloud Confirmation
	// began is when the wait for it began; since, when its current try or silence did.
	began, since, ended time.Time
	looked              bool
	controller          []finding.Finding
}

// Judge holds what has been seen. It does no I/O and reads no clock.
type Judge struct {
	limits  Limits
	order   []*tracked
	objects map[manifest.ID]*tracked
}

// NewJudge starts a wait.
func NewJudge(now time.Time, limits Limits, goals []Goal) *Judge {
	j := &Judge{limits: limits, objects: map[manifest.ID]*tracked{}}
	for _, goal := range goals {
		j.track(now, goal)
	}
	return j
}

func (j *Judge) track(now time.Time, goal Goal) *tracked {
	o := &tracked{Goal: goal, began: now, since: now, outdated: map[string]bool{}, counted: map[string]int32{}}
	j.objects[goal.ID] = o
	j.order = append(j.order, o)
	return o
}

// See records an object's state; nil means that it does not exist.
func (j *Judge) See(now time.Time, id manifest.ID, sight *Sight) {
	o := j.objects[id]
	if o == nil {
		return
	}
	o.known = true
	before := o.sight
	if sight != nil && o.UID != "" && sight.UID != o.UID && !o.outside {
		if before == nil && !o.Gone && !o.written {
			o.Suspect = "" // what was held against the old object says nothing of this one
		} else {
			sight = nil
		}
	}
	if sight == nil {
		o.vanished = o.vanished || before != nil && !o.outside && !o.Unwritten
		o.sight, o.failure = nil, nil
		return
	}
	if before != nil && before.UID == sight.UID && sight.Generation < before.Generation {
		return // the watch is behind our own write
	}
	o.sight, o.UID = sight, sight.UID
	if before == nil || before.Generation != sight.Generation {
		if o.failure != nil {
			o.outdated[o.failure.message] = true
		}
		o.failure, o.cloud = nil, Confirmation{}
	}
	if before == nil || before.Generation != sight.Generation && !before.working() || sight.working() && !before.working() || before.Ready && !sight.Ready {
		o.since, o.looked = now, false
	}
	o.noteCondition(now)
}

func (o *tracked) noteCondition(now time.Time) {
	sight := o.sight
	if !sight.Ready {
		o.cloud = Confirmation{}
	}
	switch {
	case sight.Ready:
		o.Suspect, o.failedCreate = cmp.Or(o.Suspect, o.failedCreate), ""
		if sight.current() {
			o.failure = nil
		}
	case sight.working():
		o.failedCreate = ""
	case sight.failing() && kcc.Manages(o.ID):
		o.noteBrokenCreate(sight.Message, true)
		if sight.current() {
			o.fail(now, sight.Reason, sight.Message)
		} else {
			o.outdated[sight.Message] = true
		}
	case sight.Reason == failedReason && sight.current():
		o.fail(now, sight.Reason, sight.Message)
		o.failure.Edit = true
	}
}

// noteBrokenCreate remembers a failure after which Ready cannot be believed. It looks at no
// generation, because the controller raises that itself right after such a create.
func (o *tracked) noteBrokenCreate(message string, noTrySince bool) {
	switch {
	case !kcc.IsGKE(o.ID) || o.Gone:
	case errorState.MatchString(message):
		o.Suspect = ownWords(message)
	case failedCreate.MatchString(message) && noTrySince:
		o.failedCreate = ownWords(message)
	}
}

func (o *tracked) fail(now time.Time, reason, message string) {
	if o.failure == nil {
		o.failure = &failure{first: now}
	}
	o.failure.Failure, o.failure.reason, o.failure.message, o.failure.last = Classify(reason, message), reason, message, now
}

// Warn records a Warning Event. A failure can last under a second, and then only its Event keeps the cause.
func (j *Judge) Warn(now time.Time, id manifest.ID, w Warning) {
	o := j.objects[id]
	if o == nil || o.sight == nil || w.UID != "" && w.UID != o.sight.UID || o.counted[w.Name] >= max(w.Count, 1) {
		return
	}
	o.counted[w.Name] = max(w.Count, 1)
	sight := o.sight
	if !(&Sight{Reason: w.Reason}).failing() || !kcc.Manages(id) {
		return
	}
	o.noteBrokenCreate(w.Message, w.NoTrySince)
	if sight.Ready {
		o.Suspect, o.failedCreate = cmp.Or(o.Suspect, o.failedCreate), ""
		return
	}
	// An Event names no generation, so one from before the last edit is told by its time.
	sinceEdit := sight.Generation == 1 || !sight.SpecChanged.IsZero() && w.Last.After(sight.SpecChanged)
	if sight.current() && !sight.failing() && o.failure == nil && sinceEdit && !o.outdated[w.Message] && o.Gone == (w.Reason == "DeleteFailed") ||
		o.failure != nil && o.failure.message == w.Message {
		o.fail(now, w.Reason, w.Message)
	}
}

// Wrote records this run's own write, with the object as the server returned it, or nil for a delete.
func (j *Judge) Wrote(now time.Time, id manifest.ID, sight *Sight) {
	o := j.objects[id]
	if sight != nil && (o.sight == nil || o.sight.UID != sight.UID || o.sight.Generation < sight.Generation) {
		j.See(now, id, sight)
	}
	o.Unwritten, o.written, o.known = false, true, true
	o.began, o.since, o.looked = now, now, false
	if o.failure != nil {
		o.failure.first, o.failure.last, o.failure.lenient = now, now, true
	}
}

// Refused records that this run's write failed.
func (j *Judge) Refused(id manifest.ID, cause finding.Finding) { j.objects[id].refusal = &cause }

// Hidden records that an outside object cannot be read.
func (j *Judge) Hidden(id manifest.ID) { j.objects[id].known, j.objects[id].hidden = true, true }

// Confirmed records GKE's answer about one generation of an object.
func (j *Judge) Confirmed(id manifest.ID, generation int64, answer Confirmation) {
	if o := j.objects[id]; o.sight != nil && o.sight.Ready && o.sight.Generation == generation {
		if o.cloud = answer; answer.Health == Healthy {
			o.Suspect = ""
		}
	}
}

// Looked records what is wrong with the controller of a stalled object; nothing, if it seems fine.
func (j *Judge) Looked(id manifest.ID, faults []finding.Finding) {
	j.objects[id].looked, j.objects[id].controller = true, faults
}
