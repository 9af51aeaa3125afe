package kcc_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kfgke/kfgke/internal/driver/k8s"
	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/engine/wait"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/schema"
	"github.com/kfgke/kfgke/test/kit"
)

// scene is a wait that starts at some second of a recording.
type scene struct {
	Recording string
	From      float64
	// Objects are KIND/NAME, with C and P for a cluster and a pool.
	Objects []string
	Gone    bool
	// Fault is what a look at the controller would find.
	Fault rule.Name
	// Until freezes the recording, before its author mends the fault.
	Until float64
	// Want is "ready", or "failed" or "overdue" with the rule, and At the second at which that is known.
	Want string
	At   float64
}

type player struct {
	kit.Recording
	objects map[string]*kube.Object
	edited  map[string]time.Time
}

func (p *player) ref(object string) kube.Ref {
	kind, name, _ := strings.Cut(strings.NewReplacer("C/", "ContainerCluster/", "P/", "ContainerNodePool/").Replace(object), "/")
	apiVersion := schema.APIVersionOf(kind)
	return kube.Ref{ID: manifest.NewID(apiVersion, kind, p.Namespace, name), APIVersion: apiVersion}
}

// play updates the objects by one moment, and tells the judge if there is one yet.
func (p *player) play(t *testing.T, m kit.Moment, judge *wait.Judge, follows func(manifest.ID) bool) {
	now := p.Started.Add(m.At())
	switch {
	case m.Event != nil && m.Event.Type == "Warning":
		event, id := m.Event.Event, p.ref(m.Event.Object).ID
		if live := p.objects[m.Event.Object]; live != nil && judge != nil && follows(id) {
			event.Name, event.InvolvedObject.UID, event.LastTimestamp = m.Event.EventName, live.UID, metav1.NewTime(now.Truncate(time.Second))
			judge.Warn(now, id, wait.WarningOf(event))
		}
		return
	case m.Watch == "":
		if m.Do != "" && !strings.Contains(m.Do, "dry") {
			p.edited[m.Object] = now.Truncate(time.Second)
		}
		return
	case m.Watch == "DELETED":
		delete(p.objects, m.Object)
	default:
		p.update(t, m)
	}
	if id := p.ref(m.Object).ID; judge != nil && follows(id) {
		judge.See(now, id, p.observe(m.Object))
	}
}

func (p *player) update(t *testing.T, m kit.Moment) {
	if m.Watch == "ADDED" || p.objects[m.Object] == nil {
		ref := p.ref(m.Object)
		p.objects[m.Object] = &kube.Object{
			TypeMeta: metav1.TypeMeta{APIVersion: ref.APIVersion, Kind: ref.Kind}, ObjectMeta: metav1.ObjectMeta{Name: ref.Name, Namespace: ref.Namespace, UID: types.UID(fmt.Sprint(m.Object, m.Seconds))},
		}
	}
	live := p.objects[m.Object]
	if live.Generation = m.Generation; m.DeletionTimestamp != nil {
		live.DeletionTimestamp = m.DeletionTimestamp
	}
	if m.Status != nil {
		live.Status = kube.Status{}
		kit.Must(t, json.Unmarshal(m.Status, &live.Status))
	}
}

func (p *player) observe(object string) *engine.Observation {
	if p.objects[object] == nil {
		return nil
	}
	seen := kcc.Driver{}.Observe(p.objects[object])
	seen.SpecChanged = p.edited[object]
	return &seen
}

// run returns the verdict and its second. Past its end, the recording stays as it was last seen.
func (s scene) run(t *testing.T) (string, float64) {
	p := &player{Recording: kit.LoadRecording(t, s.Recording), objects: map[string]*kube.Object{}, edited: map[string]time.Time{}}
	timeline := slices.DeleteFunc(p.Timeline, func(m kit.Moment) bool { return s.Until > 0 && m.Seconds > s.Until })
	for ; len(timeline) > 0 && timeline[0].Seconds <= s.From; timeline = timeline[1:] {
		p.play(t, timeline[0], nil, nil)
	}
	followed := map[manifest.ID]bool{}
	var goals []wait.Goal
	for _, object := range s.Objects {
		goals = append(goals, wait.Goal{Ref: p.ref(object), Gone: s.Gone})
	}
	at := func(second float64) time.Time { return p.Started.Add(time.Duration(second * float64(time.Second))) }
	judge := wait.NewJudge(at(s.From), engine.Drivers{kcc.Driver{}, k8s.Driver{}}, wait.DefaultLimits, goals)
	follow := func(second float64, ref kube.Ref) {
		followed[ref.ID] = true
		judge.See(at(second), ref.ID, p.observe(ref.Kind+"/"+ref.Name))
	}
	for _, goal := range goals {
		follow(s.From, goal.Ref)
	}
	for second := s.From; second < 2*time.Hour.Seconds(); {
		assessment := judge.Assess(at(second))
		for _, ref := range assessment.Outside {
			follow(second, ref)
		}
		for _, id := range assessment.Silent {
			if s.Fault == 0 {
				judge.Examined(id, nil)
			} else {
				judge.Examined(id, []finding.Finding{finding.Errorf(s.Fault, "as the scene says")})
			}
		}
		if assessment.Verdict != wait.Undecided {
			verdict := map[wait.Verdict]string{wait.AllReady: "ready", wait.SomeFailed: "failed", wait.Overdue: "overdue"}[assessment.Verdict]
			if errors := kit.Errors(assessment.Conclude("").Findings); len(errors) > 0 {
				verdict += " " + errors[0].Rule.String()
			}
			return verdict, second
		}
		if second++; len(timeline) > 0 && timeline[0].Seconds <= second {
			second = max(timeline[0].Seconds, second-1)
			p.play(t, timeline[0], judge, func(id manifest.ID) bool { return followed[id] })
			timeline = timeline[1:]
		}
	}
	return "unbounded", 0
}

func TestEveryRecordingGetsItsVerdictInTime(t *testing.T) {
	var scenes []scene
	kit.Must(t, yaml.Unmarshal([]byte(kit.Read(t, "testdata/scenes.yaml")), &scenes))
	files, _ := filepath.Glob(kit.Shared(t, "kcc-observed") + "/[0-9]*.json")
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".json")
		if !slices.ContainsFunc(scenes, func(s scene) bool { return s.Recording == name }) {
			t.Errorf("%s has no scene", name)
		}
	}
	for _, s := range scenes {
		t.Run(fmt.Sprint(s.Recording, "@", s.From), func(t *testing.T) {
			if verdict, second := s.run(t); verdict != s.Want || second < s.At-1.5 || second > s.At+1.5 {
				t.Errorf("%s@%v %v: %s at %.1f, want %s at %v", s.Recording, s.From, s.Objects, verdict, second, s.Want, s.At)
			}
		})
	}
}
