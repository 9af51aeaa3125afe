package gate

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/engine/inventory"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// World is what could be read of everything that bears on an intent.
type World struct {
	// Log lists what could not be read, and was passed over.
	finding.Log
	Objects []*manifest.Object
	// Live is empty beside a Git revision.
	Live kube.Snapshot
	// Unread holds the lists without which an object cannot be judged.
	Unread    map[manifest.ID][]string
	Namesakes inventory.Namesakes
}

// OtherNamespacesUnread is why a caller with a Role alone gets a check skipped.
const OtherNamespacesUnread = "other namespaces cannot be listed, " +
	"so an object there that declares or uses the same resource is not seen"

// Surveyor reads worlds. It remembers what the caller may not read, so that each is asked for once.
type Surveyor struct {
	Client *kube.Client

	lock      sync.Mutex
	forbidden map[kube.Query]bool
}

// survey is one reading.
type survey struct {
	*Surveyor
	*World
	read map[kube.Query]bool
}

// Survey reads the cluster. An error means that it could not be asked.
func (s *Surveyor) Survey(ctx context.Context, intent Intent) (*World, error) {
	served, err := s.Client.Served(ctx)
	if err != nil {
		return nil, err
	}
	searches := searchesFor(intent, served)
	world := &World{Live: kube.Snapshot{}, Unread: map[manifest.ID][]string{}}
	v := &survey{Surveyor: s, World: world, read: map[kube.Query]bool{}}
	if err := v.search(ctx, searches, ownNamespaces(intent)); err != nil {
		return nil, err
	}
	v.noteUnread(searches, intent)
	for _, id := range slices.SortedFunc(maps.Keys(v.Live), manifest.ID.Compare) {
		v.Objects = append(v.Objects, v.Live[id].Manifest())
	}
	v.Namesakes, err = intent.Inventory.Namesakes(ctx, ownNamespaces(intent))
	return world, err
}

func searchesFor(intent Intent, served []kube.Served) (searches []engine.Search) {
	var going []*kube.Object
	for _, request := range intent.Requests {
		ref := request.Ref
		going = append(going, request.Live)
		searches = append(searches, engine.Search{Type: ref.Type(), Namespace: ref.Namespace, RequiredBy: ref.ID})
	}
	return append(searches, intent.Drivers.Searches(going, served)...)
}

func ownNamespaces(intent Intent) []string {
	names := sets.New(intent.Inventory.Namespace)
	for _, request := range intent.Requests {
		names.Insert(request.Ref.Namespace)
	}
	for _, o := range intent.Declared {
		names.Insert(o.Namespace)
	}
	return sets.List(names.Delete(""))
}

// search reads across all namespaces where it may, and otherwise one namespace at a time.
func (v *survey) search(ctx context.Context, searches []engine.Search, own []string) error {
	var everywhere, somewhere []kube.Query
	for _, search := range searches {
		if query := queryOf(search); search.Namespace == "" {
			everywhere = append(everywhere, query)
		} else {
			somewhere = append(somewhere, query)
		}
	}
	if err := v.list(ctx, everywhere); err != nil {
		return err
	}
	var narrowed []kube.Type
	for _, query := range everywhere {
		if !v.read[query] && !slices.Contains(narrowed, query.Type) {
			narrowed = append(narrowed, query.Type)
		}
	}
	if err := v.list(ctx, append(somewhere, queriesIn(narrowed, own...)...)); err != nil || len(narrowed) == 0 {
		return err
	}
	return v.searchOthers(ctx, narrowed, own)
}

func queryOf(search engine.Search) kube.Query {
	return kube.Query{Type: search.Type, Namespace: search.Namespace}
}

func queriesIn(types []kube.Type, namespaces ...string) (queries []kube.Query) {
	for _, t := range types {
		for _, namespace := range namespaces {
			queries = append(queries, kube.Query{Type: t, Namespace: namespace})
		}
	}
	return queries
}

// searchOthers serves a caller who has Roles, and no ClusterRole. There are hundreds of kinds, so each
// namespace is first tried with those of which this folder's own has objects.
func (v *survey) searchOthers(ctx context.Context, types []kube.Type, own []string) error {
	const check = "shared resources"
	all, err := v.Client.List(ctx, kube.Query{Type: kube.Namespaces})
	if apierrors.IsForbidden(err) {
		v.Skip(check, "%s", OtherNamespacesUnread)
		return nil
	}
	probes := v.typesFound(types)
	others := slices.DeleteFunc(namesOf(all), func(name string) bool { return slices.Contains(own, name) })
	if err = cmp.Or(err, v.list(ctx, queriesIn(probes, others...))); err != nil {
		return err
	}
	var open, closed []string
	for _, namespace := range others {
		if slices.ContainsFunc(queriesIn(probes, namespace), v.covers) {
			open = append(open, namespace)
		} else {
			closed = append(closed, namespace)
		}
	}
	if len(closed) > 0 {
		v.Skip(check, "%s cannot be read, so an object there that declares or uses what goes is not seen",
			finding.Few(closed, 6))
	}
	return v.list(ctx, queriesIn(types, open...))
}

func (v *survey) typesFound(among []kube.Type) []kube.Type {
	found := sets.New[kube.Type]()
	for _, live := range v.Live {
		found.Insert(live.Ref().Type())
	}
	return found.Intersection(sets.New(among...)).UnsortedList()
}

func namesOf(objects []*kube.Object) (names []string) {
	for _, o := range objects {
		names = append(names, o.Name)
	}
	return names
}

func (v *survey) covers(query kube.Query) bool {
	return v.read[query] || v.read[kube.Query{Type: query.Type}]
}

func (v *survey) list(ctx context.Context, queries []kube.Query) error {
	if v.forbidden == nil {
		v.forbidden = map[kube.Query]bool{}
	}
	wanted := slices.DeleteFunc(sets.New(queries...).UnsortedList(), func(query kube.Query) bool {
		return v.covers(query) || v.forbidden[query]
	})
	return kube.Each(ctx, wanted, func(ctx context.Context, query kube.Query) error {
		objects, err := v.Client.List(ctx, query)
		v.lock.Lock()
		defer v.lock.Unlock()
		switch {
		case apierrors.IsForbidden(err) || err != nil && strings.Contains(err.Error(), "conversion webhook"):
			v.forbidden[query] = true
		case err != nil && !errors.Is(err, kube.ErrNotServed) && !apierrors.IsNotFound(err):
			return err
		default:
			v.read[query] = true
			maps.Copy(v.Live, kube.Index(objects))
		}
		return nil
	})
}

// noteUnread tells the lists that an object cannot be judged without from those that are passed over.
func (v *survey) noteUnread(searches []engine.Search, intent Intent) {
	passedOver, own := sets.New[string](), ownNamespaces(intent)
	for _, search := range searches {
		id, kind := search.RequiredBy, search.Type.Kind
		switch {
		case v.covers(queryOf(search)):
		case id != manifest.ID{}:
			if place := kind + " in " + cmp.Or(search.Namespace, "all namespaces"); !slices.Contains(v.Unread[id], place) {
				v.Unread[id] = append(v.Unread[id], place)
			}
		case search.Namespace != "" || !slices.ContainsFunc(queriesIn([]kube.Type{search.Type}, own...), v.covers):
			passedOver.Insert(kind)
		}
	}
	if passedOver.Len() > 0 {
		v.Skip("other users", "%s cannot be listed, so one that uses what goes is not seen",
			finding.Few(sets.List(passedOver), 4))
	}
	// An object that cannot be seen is not thereby gone.
	for _, request := range intent.Requests {
		if id := request.Ref.ID; v.Live[id] == nil && v.Unread[id] != nil {
			v.Live[id] = request.Live
		}
	}
}
