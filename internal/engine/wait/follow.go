package wait

import (
	"errors"
	"fmt"
	"time"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// followGoals starts one watch per kind and namespace, and one on each namespace's Warning Events.
func (r *runner) followGoals() {
	var refs []kube.Ref
	reporters := map[string]engine.Driver{}
	for _, o := range r.judge.order {
		if refs = append(refs, o.Ref); o.driver.TryReason() != "" {
			reporters[o.Namespace] = o.driver
		}
	}
	r.follow(refs, true)
	for namespace, driver := range reporters {
		r.followEvents(namespace, driver)
	}
}

func (r *runner) followOutside(refs []kube.Ref) {
	for _, ref := range refs {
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

func (r *runner) observe(live *kube.Object) *engine.Observation {
	if live == nil {
		return nil
	}
	return new(r.Drivers.Of(live.ID()).Observe(live))
}

func (r *runner) see(now time.Time, id manifest.ID, live *kube.Object) {
	o := r.judge.objects[id]
	if o == nil {
		return
	}
	seen := r.observe(live)
	if r.judge.See(now, id, seen); o.seen != seen {
		return
	}
	if r.live[id] = live; live != nil && r.Differs != nil && o.Source != nil {
		o.differs = r.Differs(o.Source, live)
	}
}

// watch is one query that is being followed.
type watch struct {
	*runner
	query   kube.Query
	members []kube.Ref
	// initial is set until a watch that the wait began with has caught up.
	initial, outside bool
}

func (r *runner) follow(refs []kube.Ref, initial bool) {
	for query, members := range kube.Queries(refs) {
		whole := kube.Query{Type: query.Type, Namespace: query.Namespace}
		outside := r.judge.objects[members[0].ID].outside
		if r.followed[query] || r.followed[whole] && !outside {
			continue
		}
		if r.followed[query] = true; initial {
			r.unlisted++
		}
		r.spawn((&watch{r, query, members, initial, outside}).run)
	}
}

func (w *watch) run(post poster) {
	asked := time.Now()
	err := w.Client.Follow(w.ctx, w.query, kube.Watcher{
		Listing: func() { asked = time.Now() },
		Listed: func(objects []*kube.Object) {
			asked := asked
			post(func(now time.Time) { w.seeList(now, asked, kube.Index(objects)) })
		},
		Changed: func(live *kube.Object, deleted bool) {
			post(func(now time.Time) {
				// A deleted object comes in its last state, which may be the first to say that it was done.
				if w.see(now, live.ID(), live); deleted {
					w.see(now, live.ID(), nil)
				}
			})
		},
		Lost: func(err error) { post(func(now time.Time) { w.noteOutage(now, err) }) },
	})
	post(func(now time.Time) { w.end(now, err) })
}

func (w *watch) seeList(now, asked time.Time, found kube.Snapshot) {
	for _, member := range w.members {
		// A list that was asked for before our own create cannot show that the object is gone.
		if o := w.judge.objects[member.ID]; found[member.ID] != nil || o.Gone || !o.written || o.began.Before(asked) {
			w.see(now, member.ID, found[member.ID])
		}
	}
	if w.initial {
		w.initial = false
		w.listed(now)
	}
}

func (w *watch) end(now time.Time, err error) {
	switch {
	case errors.Is(err, kube.ErrNotServed):
		delete(w.followed, w.query)
		w.seeList(now, now, nil)
	case w.outside:
		w.judge.Hidden(w.members[0].ID)
	case w.ctx.Err() == nil:
		w.fatal = err
	}
}

func (r *runner) noteOutage(now time.Time, err error) {
	if now.Sub(r.lastOutage) >= Heartbeat {
		r.lastOutage = now
		r.notes = append(r.notes,
			fmt.Sprintf("warning: lost the cluster, and trying again for up to %s: %v", kube.Outage, err))
	}
}
