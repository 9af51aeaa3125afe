package wait

import (
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// followGoals starts one watch per kind and namespace, and one on each namespace's Warning Events.
func (r *runner) followGoals() {
	var refs []kube.Ref
	var namespaces []string
	for _, goal := range r.Goals {
		refs = append(refs, goal.Ref)
		if kcc.Manages(goal.ID) && !slices.Contains(namespaces, goal.Namespace) {
			namespaces = append(namespaces, goal.Namespace)
		}
	}
	r.follow(refs, true)
	for _, namespace := range namespaces {
		r.followEvents(namespace)
	}
}

func (r *runner) serveOutside(assessment *Assessment) {
	for _, ref := range assessment.Outside {
		if ref.APIVersion == "" {
			r.judge.Hidden(ref.ID)
		} else {
			r.follow([]kube.Ref{ref}, false)
		}
	}
}

// listed notes that a watch has caught up. Events wait for that, since each is read against its object.
func (r *runner) listed(now time.Time) {
	if r.unlisted--; r.unlisted == 0 {
		for _, handle := range r.early {
			handle(now)
		}
		r.early = nil
	}
}

func (r *runner) see(now time.Time, id manifest.ID, live *kube.Object) {
	o := r.judge.objects[id]
	if o == nil {
		return
	}
	sight := SightOf(live)
	if live != nil && r.Differs != nil && !o.outside {
		sight.Differs = r.Differs(live)
	}
	if r.judge.See(now, id, sight); o.sight == sight {
		r.live[id] = live
	}
}

func (r *runner) follow(refs []kube.Ref, initial bool) {
	for query, members := range kube.Queries(refs) {
		whole := kube.Query{Type: query.Type, Namespace: query.Namespace}
		outside := r.judge.objects[members[0].ID].outside
		if r.followed[query] || r.followed[whole] && !outside {
			continue
		}
		r.followed[query] = true
		if initial {
			r.unlisted++
		}
		r.spawn(func(post func(func(time.Time))) { r.watch(post, query, members, initial, outside) })
	}
}

func (r *runner) watch(post func(func(time.Time)), query kube.Query, members []kube.Ref, initial, outside bool) {
	caughtUp := func(now time.Time) {
		if initial {
			initial = false
			r.listed(now)
		}
	}
	// A list that was asked for before our own create cannot show that the object is gone.
	asked := time.Now()
	err := r.Client.Follow(r.ctx, query, kube.Watcher{
		Listed: func(objects []*kube.Object) {
			asked := asked
			post(func(now time.Time) {
				index := kube.Index(objects)
				for _, member := range members {
					if o := r.judge.objects[member.ID]; index[member.ID] != nil || o.Gone || !o.written || o.began.Before(asked) {
						r.see(now, member.ID, index[member.ID])
					}
				}
				caughtUp(now)
			})
		},
		Listing: func() { asked = time.Now() },
		Changed: func(live *kube.Object, deleted bool) {
			post(func(now time.Time) {
				if id := live.ID(); deleted {
					r.see(now, id, nil)
				} else {
					r.see(now, id, live)
				}
			})
		},
		Lost: func(err error) { post(func(now time.Time) { r.noteOutage(now, err) }) },
	})
	post(func(now time.Time) {
		switch {
		case errors.Is(err, kube.ErrNotServed):
			delete(r.followed, query)
			for _, member := range members {
				r.see(now, member.ID, nil)
			}
			caughtUp(now)
		case outside:
			r.judge.Hidden(members[0].ID)
		case r.ctx.Err() == nil:
			r.fatal = err
		}
	})
}

func (r *runner) noteOutage(now time.Time, err error) {
	if now.Sub(r.lastOutage) >= r.Heartbeat {
		r.lastOutage = now
		r.notes = append(r.notes, fmt.Sprintf("warning: lost the cluster, and trying again for up to %s: %v", kube.Outage, err))
	}
}

func involved(event corev1.Event) manifest.ID {
	object := event.InvolvedObject
	if object.APIVersion == "" {
		return kcc.TargetID(object.Kind, event.Namespace, object.Name)
	}
	return manifest.NewID(object.APIVersion, object.Kind, event.Namespace, object.Name)
}

func (r *runner) followEvents(namespace string) {
	r.unlisted++
	r.spawn(func(post func(func(time.Time))) {
		listed := false
		warn := func(event corev1.Event, noTrySince bool) {
			warning := WarningOf(event)
			warning.NoTrySince = noTrySince
			post(func(now time.Time) {
				if handle := func(now time.Time) { r.judge.Warn(now, involved(event), warning) }; r.unlisted > 0 {
					r.early = append(r.early, handle)
				} else {
					handle(now)
				}
			})
		}
		err := r.Client.Follow(r.ctx, kube.Query{Type: kube.Events, Namespace: namespace, Fields: "type=Warning"}, kube.Watcher{
			Listed: func(objects []*kube.Object) {
				events := make([]corev1.Event, len(objects))
				for i, object := range objects {
					events[i] = kube.As[corev1.Event](object)
				}
				// Newest first: of several causes, the judge keeps the first that it hears.
				slices.SortStableFunc(events, func(a, b corev1.Event) int { return WarningOf(b).Last.Compare(WarningOf(a).Last) })
				neverRetried := r.neverRetried(namespace, events)
				for _, event := range events {
					warn(event, neverRetried[string(event.InvolvedObject.UID)])
				}
				if !listed {
					listed = true
					post(r.listed)
				}
			},
			Listing: func() {},
			Changed: func(object *kube.Object, deleted bool) {
				if !deleted {
					warn(kube.As[corev1.Event](object), false)
				}
			},
			Lost: func(error) {},
		})
		post(func(now time.Time) {
			if r.ctx.Err() == nil {
				r.log.Skip("events", "cannot watch Events in %s, so a brief failure may be missed: %v", namespace, err)
			}
			if !listed {
				r.listed(now)
			}
		})
	})
}

// neverRetried finds, by UID, the objects whose every try ended in a failed create. Each try
// leaves an Updating Event, so a later one that worked would outnumber the failures.
func (r *runner) neverRetried(namespace string, warnings []corev1.Event) map[string]bool {
	if !slices.ContainsFunc(warnings, func(event corev1.Event) bool { return failedCreate.MatchString(event.Message) }) {
		return nil
	}
	updates, _ := kube.ListAs[corev1.Event](r.ctx, r.Client, kube.Query{Type: kube.Events, Namespace: namespace, Fields: "reason=Updating"})
	return NeverRetried(warnings, updates)
}

// NeverRetried compares the Warning Events of a namespace with its Updating Events.
func NeverRetried(warnings, updates []corev1.Event) map[string]bool {
	tries, failures := map[string]int32{}, map[string]int32{}
	lastTry, lastFailure := map[string]time.Time{}, map[string]time.Time{}
	add := func(event corev1.Event, counts map[string]int32, last map[string]time.Time) {
		w := WarningOf(event)
		if counts[w.UID] += max(w.Count, 1); w.Last.After(last[w.UID]) {
			last[w.UID] = w.Last
		}
	}
	for _, event := range updates {
		add(event, tries, lastTry)
	}
	for _, event := range warnings {
		if failedCreate.MatchString(event.Message) {
			add(event, failures, lastFailure)
		}
	}
	never := map[string]bool{}
	for uid, count := range tries {
		// Times have whole seconds, so within one second only the counts tell.
		never[uid] = lastTry[uid].Before(lastFailure[uid]) || lastTry[uid].Equal(lastFailure[uid]) && count <= failures[uid]
	}
	return never
}
