package e2e

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kfgke/kfgke/test/kit"
	"github.com/kfgke/kfgke/test/sandbox"
)

// controllerRound outlasts the stand-in controller's longest pause between tries.
const controllerRound = 700 * time.Millisecond

type liveLink struct{ Kind, Name, Namespace, External string }

// liveObject is what the model reads of an object in the cluster.
type liveObject struct {
	Kind     string
	Metadata metav1.ObjectMeta
	Spec     struct {
		ResourceID, Location, Role, Member               string
		ClusterRef, InstanceRef, NetworkRef, ResourceRef liveLink
		NodeConfig, MemberFrom                           struct{ ServiceAccountRef liveLink }
	}
	Status struct {
		ObservedGeneration int64
		Conditions         []struct{ Status, Reason string }
	}

	// resource is what it stands for. That lives in its parents, and merely refers to what it uses.
	resource      sandbox.ID
	parents, uses []sandbox.ID
	// named lists the objects that it refers to by name.
	named []objectKey
}

func (o *liveObject) key() objectKey { return objectKey{o.Kind, o.Metadata.Namespace, o.Metadata.Name} }

func (o *liveObject) cloudName() string { return cmp.Or(o.Spec.ResourceID, o.Metadata.Name) }

func (o *liveObject) terminating() bool { return o.Metadata.DeletionTimestamp != nil }

// reason is empty until the controller has seen this generation.
func (o *liveObject) reason() string {
	if len(o.Status.Conditions) == 0 || o.Status.ObservedGeneration != o.Metadata.Generation {
		return ""
	}
	return o.Status.Conditions[0].Reason
}

func (o *liveObject) ready() bool {
	return o != nil && !o.terminating() && o.reason() == "UpToDate" && o.Status.Conditions[0].Status == "True"
}

// liveState is the world at one moment.
type liveState struct {
	objects map[string]*liveObject
	cloud   map[sandbox.ID]sandbox.Resource
	history []string
	gone    []sandbox.ID
}

func (s liveState) sorted() []*liveObject {
	return slices.SortedFunc(maps.Values(s.objects), func(a, b *liveObject) int {
		return strings.Compare(a.key().String(), b.key().String())
	})
}

func (w *world) look() liveState {
	state := liveState{objects: map[string]*liveObject{}, cloud: map[sandbox.ID]sandbox.Resource{}}
	for _, kind := range modelKinds {
		for _, namespace := range w.namespaces {
			for _, o := range w.list(kind.kind, namespace) {
				state.objects[o.key().String()], w.cloudNames[o.key()] = o, o.cloudName()
				w.identify(o)
			}
		}
	}
	for _, resource := range box.Cloud.Resources(w.project) {
		state.cloud[resource.ID] = resource
	}
	state.history, state.gone = box.Cloud.History(w.project), box.Cloud.Gone(w.project)
	return state
}

func (w *world) list(kind, namespace string) (objects []*liveObject) {
	list, err := box.Dynamic.Resource(box.Controller.Resource(kind)).Namespace(namespace).
		List(w.Context(), metav1.ListOptions{})
	kit.Must(w, err)
	for _, item := range list.Items {
		var o liveObject
		data, err := item.MarshalJSON()
		kit.Must(w, cmp.Or(err, json.Unmarshal(data, &o)))
		objects = append(objects, &o)
	}
	return objects
}

// identify works out what an object stands for and needs.
func (w *world) identify(o *liveObject) {
	o.resource = sandbox.ID{Project: w.project, Kind: o.Kind, Name: o.cloudName()}
	switch o.Kind {
	case kindCluster, modelAddress:
		o.uses = []sandbox.ID{w.referent(o, modelNetwork, o.Spec.NetworkRef)}
	case kindPool:
		o.parents = []sandbox.ID{w.referent(o, kindCluster, o.Spec.ClusterRef)}
		o.uses = []sandbox.ID{w.referent(o, modelAccount, o.Spec.NodeConfig.ServiceAccountRef)}
		o.resource.Cluster = o.parents[0].Name
	case modelDatabase:
		o.parents = []sandbox.ID{w.referent(o, modelInstance, o.Spec.InstanceRef)}
		o.resource.Instance = o.parents[0].Name
	case modelGrant:
		member := o.Spec.MemberFrom.ServiceAccountRef
		member.External = strings.TrimPrefix(o.Spec.Member, "serviceAccount:")
		account, on := w.referent(o, modelAccount, member), w.referent(o, o.Spec.ResourceRef.Kind, o.Spec.ResourceRef)
		o.parents = []sandbox.ID{account, on}
		o.resource = sandbox.GrantID(on, o.Spec.Role, w.expand("serviceAccount:"+account.Name+accountSuffix))
	}
}

// referent follows a reference. One whose object has gone keeps the meaning that it had.
func (w *world) referent(from *liveObject, kind string, link liveLink) sandbox.ID {
	name, _, _ := strings.Cut(path.Base(link.External), "@")
	if link.Name != "" {
		target := objectKey{kind, cmp.Or(link.Namespace, from.Metadata.Namespace), link.Name}
		from.named, name = append(from.named, target), w.cloudNames[target]
	}
	return sandbox.ID{Project: w.project, Kind: kind, Name: name}
}

// atRest reports whether the controller has done all that it can for an object.
func (s liveState) atRest(o *liveObject) bool {
	missing := func(key objectKey) bool { return s.objects[key.String()] == nil }
	unready := func(key objectKey) bool { return !missing(key) && !s.objects[key.String()].ready() }
	switch o.reason() {
	case "UpToDate", "UpdateFailed":
		return !o.terminating()
	case "DependencyNotFound":
		return !o.terminating() && slices.ContainsFunc(o.named, missing)
	case "DependencyNotReady":
		return slices.ContainsFunc(o.named, unready)
	}
	return false
}

func (w *world) awaitRest(state liveState) liveState {
	busy := func(o *liveObject) bool { return !state.atRest(o) }
	for deadline := time.Now().Add(patience); slices.ContainsFunc(state.sorted(), busy); state = w.look() {
		if time.Now().After(deadline) {
			w.fail(state, "the controller never came to rest")
		}
		time.Sleep(100 * time.Millisecond)
	}
	return state
}

// settle lets the controller finish what was begun, so that no change is laid to the next command.
// What has failed may succeed at its next try, and a killed run's last write may still be on its way.
func (w *world) settle(state liveState, killed bool) liveState {
	state = w.awaitRest(state)
	failing := func(o *liveObject) bool { return o.reason() == "UpdateFailed" }
	changed := len(state.history) > len(w.state.history)
	for again := killed || changed && slices.ContainsFunc(state.sorted(), failing); again; {
		time.Sleep(controllerRound)
		next := w.awaitRest(w.look())
		again, state = len(next.history) > len(state.history), next
	}
	return state
}

// clear removes the objects, which would slow every later listing and keep the controller trying.
func (w *world) clear() {
	for _, kind := range modelKinds {
		for _, namespace := range w.namespaces {
			kit.Must(w, box.Dynamic.Resource(box.Controller.Resource(kind.kind)).Namespace(namespace).
				DeleteCollection(context.Background(), metav1.DeleteOptions{}, metav1.ListOptions{}))
		}
	}
}
