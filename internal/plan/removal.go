package plan

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/kcc"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/schema"
)

// storageKinds hold data that no manifest can bring back.
var storageKinds = []string{
	"SQLInstance", "SQLDatabase", "StorageBucket", "ComputeDisk", "FilestoreInstance", "BigQueryDataset", "BigQueryTable", "SpannerInstance",
	"SpannerDatabase", "AlloyDBCluster", "BigtableInstance", "RedisInstance", "ArtifactRegistryRepository", "SecretManagerSecret",
	"KMSCryptoKey", "PersistentVolumeClaim", "PersistentVolume",
}

// containerKinds take everything inside with them.
var containerKinds = []string{"Namespace", "CustomResourceDefinition", "Project", "Folder"}

func precious(id manifest.ID) bool {
	return kcc.Is(id, kcc.KindCluster) || slices.Contains(storageKinds, id.Kind) || slices.Contains(containerKinds, id.Kind)
}

// abandons reports whether deleting the object leaves its cloud resource. An API is never disabled.
func abandons(o *manifest.Object) bool {
	return kcc.Is(o.ID, kcc.KindService) || kcc.Manages(o.ID) && o.Annotation(kcc.DeletionPolicy).Text() == "abandon"
}

// owned fetches the inventory's objects that pass a filter, and forgets those that are gone or are somebody else's by now.
func (p *planner) owned(ctx context.Context, wanted func(manifest.ID) bool) ([]*kube.Object, error) {
	var refs []kube.Ref
	for _, entry := range p.Plan.Inventory.Sorted() {
		if ref := entry.Ref(); wanted(ref.ID) {
			refs = append(refs, ref)
		}
	}
	live, err := p.Client.Fetch(ctx, refs)
	if err != nil {
		return nil, err
	}
	var objects []*kube.Object
	for _, ref := range refs {
		if object := live[ref.ID]; object != nil && p.Plan.Inventory.Owns(object) {
			objects = append(objects, object)
		} else {
			p.Forget = append(p.Forget, ref.ID)
		}
	}
	return objects, nil
}

func refOf(live *kube.Object) kube.Ref { return kube.Ref{ID: live.ID(), APIVersion: live.APIVersion} }

func (p *planner) orphans(ctx context.Context) error {
	declared := map[manifest.ID]bool{}
	for _, o := range p.Set.Objects {
		declared[o.ID] = true
	}
	left, err := p.owned(ctx, func(id manifest.ID) bool { return !declared[id] })
	users := neededBy(p.Set.Objects, left)
	for _, live := range left {
		change := p.leaving(refOf(live))
		change.Live = live
		if user, needed := users[live.ID()]; needed && p.Prune {
			change.Action, change.Note = Orphan, "kept: "+user.Short()+" still needs it"
			found := finding.Warnf("still-needed", "%s left the source, but %s still needs it, so it is not pruned", live.ID().Short(), user.Short())
			found.Object = change.Object
			p.Add(found.WithFix("put it back in the source, or remove what refers to it"))
		}
	}
	return err
}

// leaving plans an object that is no longer declared.
func (p *planner) leaving(ref kube.Ref) *Change {
	change := newChange(Delete, ref)
	if !p.Prune {
		change.Action, change.Note = Orphan, "it left the source and still runs; --prune deletes it"
	}
	p.Changes = append(p.Changes, change)
	return change
}

// neededBy maps each of the leaving objects that the staying ones need, directly or not, to one that needs it.
func neededBy(staying []*manifest.Object, leaving []*kube.Object) map[manifest.ID]manifest.ID {
	if len(leaving) == 0 {
		return nil
	}
	all := slices.Clone(staying)
	byID := map[manifest.ID]*manifest.Object{}
	for _, live := range leaving {
		all = append(all, live.Manifest())
		byID[live.ID()] = all[len(all)-1]
	}
	set := kcc.NewSet(all)
	users := map[manifest.ID]manifest.ID{}
	for queue := slices.Clone(staying); len(queue) > 0; queue = queue[1:] {
		user := queue[0]
		needs := []*manifest.Object{set.DefinitionOf(user), byID[manifest.ID{Kind: "Namespace", Name: user.Namespace}]}
		for _, reference := range kcc.References(user) {
			// The nodeConfig of a removed default pool is never read again.
			if !kcc.RemovesDefaultPool(user) || !under(reference.Field.Path, "spec.nodeConfig") {
				needs = append(needs, set.Resolve(reference))
			}
		}
		for _, need := range needs {
			if need == nil || byID[need.ID] == nil {
				continue
			}
			if _, seen := users[need.ID]; !seen {
				users[need.ID] = user.ID
				queue = append(queue, need)
			}
		}
	}
	return users
}

// protect turns a delete into an abandon where the cloud resource must outlive the object.
func (p *planner) protect(ctx context.Context) error {
	going := map[manifest.ID]*Change{}
	for _, change := range p.Changes {
		if (change.Action == Delete || change.Action == Recreate && !change.NeverStarted) && kcc.Manages(change.Ref.ID) {
			going[change.Ref.ID] = change
		}
	}
	if len(going) == 0 {
		return nil
	}
	everything, err := p.neighbours(ctx, going)
	if err != nil {
		return err
	}
	staying := map[string]manifest.ID{}
	for _, set := range []*kcc.Set{everything, p.Set} {
		for _, o := range set.Objects {
			if going[o.ID] == nil && !o.At("metadata.deletionTimestamp").Exists() {
				staying[set.CloudIdentity(o)] = o.ID
			}
		}
	}
	delete(staying, "")
	for _, o := range everything.Objects {
		change := going[o.ID]
		if change == nil {
			continue
		}
		if twin, shared := staying[everything.CloudIdentity(o)]; shared {
			change.Abandon, change.Note = true, "the cloud resource stays: "+twin.String()+" declares it too"
		} else if change.Abandon || abandons(o) {
			change.Abandon, change.Note = true, "the cloud resource stays"
		}
	}
	p.protectPoolsOfKeptClusters(everything, going)
	return nil
}

// protectPoolsOfKeptClusters keeps a cluster that another object declares from being stripped of its nodes.
func (p *planner) protectPoolsOfKeptClusters(everything *kcc.Set, going map[manifest.ID]*Change) {
	declared := map[string]bool{}
	for _, cluster := range p.Set.OfKind(kcc.KindCluster) {
		declared[p.Set.CloudIdentity(cluster)] = true
	}
	for _, pool := range everything.OfKind(kcc.KindPool) {
		cluster, change := everything.ClusterOf(pool), going[pool.ID]
		if cluster == nil || change == nil || change.Abandon || going[cluster.ID] == nil {
			continue
		}
		if going[cluster.ID].Abandon && !declared[everything.CloudIdentity(cluster)] {
			change.Abandon, change.Note = true, "the cloud resource stays, as its cluster does"
		}
	}
}

// neighbours lists, in every namespace, the objects that could stand for the same cloud resources, and their parents.
func (p *planner) neighbours(ctx context.Context, going map[manifest.ID]*Change) (*kcc.Set, error) {
	types, namespaces := map[kube.Type]bool{}, map[string]bool{}
	for _, change := range going {
		types[change.Ref.Type()], namespaces[change.Ref.Namespace] = true, true
		for _, reference := range kcc.References(change.Live.Manifest()) {
			if apiVersion := schema.APIVersionOf(reference.Kind); apiVersion != "" {
				types[kube.Type{APIVersion: apiVersion, Kind: reference.Kind}] = true
			}
		}
	}
	found := map[manifest.ID]*kube.Object{}
	for t := range types {
		objects, err := p.Client.List(ctx, kube.Query{Type: t})
		if apierrors.IsForbidden(err) {
			p.Skip("shared resources", "other namespaces cannot be listed, so an object there that declares the same cloud resource is not seen")
			objects, err = p.listIn(ctx, t, namespaces)
		}
		if err != nil && !errors.Is(err, kube.ErrNotServed) {
			return nil, err
		}
		for _, object := range objects {
			found[object.ID()] = object
		}
	}
	for id, change := range going {
		found[id] = change.Live
	}
	var objects []*manifest.Object
	for _, object := range found {
		objects = append(objects, object.Manifest())
	}
	return kcc.NewSet(objects), nil
}

func (p *planner) listIn(ctx context.Context, t kube.Type, namespaces map[string]bool) ([]*kube.Object, error) {
	var all []*kube.Object
	for namespace := range namespaces {
		objects, err := p.Client.List(ctx, kube.Query{Type: t, Namespace: namespace})
		if err != nil && !apierrors.IsForbidden(err) {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// guardPrecious refuses to lose a cluster or data that the user has not named.
func (p *planner) guardPrecious() {
	for _, change := range p.Changes {
		id := change.Ref.ID
		alreadyGoing := change.Live != nil && change.Live.DeletionTimestamp != nil
		if change.Action != Delete && change.Action != Recreate || !precious(id) || change.Abandon || alreadyGoing || named(p.AllowDelete, id) {
			continue
		}
		found := finding.Errorf("delete-not-allowed", "%s left the source, and pruning would delete it with all that it holds", id.Short()).
			WithFix("put it back in the source, or pass --allow-delete %s", id.Short())
		found.Object = change.Object
		if change.Action == Recreate {
			found = change.Source.Root().Errorf("delete-not-allowed", "%s would be deleted and created again (%s)", id.Short(), change.Note).
				WithFix("pass --allow-delete %s", id.Short())
		}
		change.Action, change.Note = Blocked, "needs --allow-delete "+id.Short()
		p.Add(found)
	}
}

// DeleteOptions say how far `delete` goes.
type DeleteOptions struct {
	Storage, Abandon bool
}

// Removal plans the deletion of what the inventory lists; for a part of a source, of that part.
func Removal(ctx context.Context, target Target, options DeleteOptions) (*Plan, error) {
	source := map[manifest.ID]*manifest.Object{}
	for _, o := range target.Set.Objects {
		source[o.ID] = o
	}
	target.Set = kcc.NewSet(nil) // nothing is declared once this is done
	p := &planner{Target: target, Options: Options{Prune: true}, Plan: &Plan{Inventory: target.Inventory}}
	objects, err := p.owned(ctx, func(id manifest.ID) bool { return !p.Partial || source[id] != nil })
	if err != nil {
		return nil, err
	}
	var kept []*manifest.Object
	var rest []*kube.Object
	for _, live := range objects {
		change := p.leaving(refOf(live))
		change.Live, change.Source, change.Abandon = live, source[live.ID()], options.Abandon && kcc.Manages(live.ID())
		isStorage := slices.Contains(storageKinds, live.Kind) || kcc.Is(live.ID(), "SQLUser")
		switch {
		case slices.Contains(containerKinds, live.Kind) && !change.Abandon:
			change.Action, change.Note = Unchanged, "kept: it may hold what others applied"
		case isStorage && !options.Storage && !change.Abandon:
			change.Action, change.Note = Unchanged, "kept; --delete-storage deletes it"
		default:
			rest = append(rest, live)
			continue
		}
		kept = append(kept, live.Manifest())
	}
	users := neededBy(kept, rest)
	for _, change := range p.Changes {
		if user, needed := users[change.Ref.ID]; needed {
			change.Action, change.Note = Unchanged, "kept: "+user.Short()+" needs it"
		}
	}
	p.reportNotOurs(source, len(objects) == 0)
	return p.Plan, p.protect(ctx)
}

// reportNotOurs keeps a delete from looking done while a declared object lives on.
func (p *planner) reportNotOurs(source map[manifest.ID]*manifest.Object, ownsNothing bool) {
	severity := finding.Warning
	if ownsNothing {
		severity = finding.Error
	}
	for id, o := range source {
		if live := p.Live[id]; live != nil && !p.Plan.Inventory.Owns(live) {
			p.Add(o.Root().Findingf(severity, "not-ours", "%s exists, but the inventory %q did not apply it, so it is not deleted", id.Short(), p.Plan.Inventory.ID).
				WithFix("run `kfgke apply` to adopt it first, or pass the --inventory that applied it"))
		}
	}
	p.Sort()
}
