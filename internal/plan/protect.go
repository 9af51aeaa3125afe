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

func declares(set *kcc.Set, cloudIdentity string) bool {
	return cloudIdentity != "" && slices.ContainsFunc(set.Objects, func(o *manifest.Object) bool { return set.CloudIdentity(o) == cloudIdentity })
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
