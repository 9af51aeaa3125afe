package plan

import (
	"cmp"
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/schema"
)

// storageKinds hold data that no manifest can bring back.
var storageKinds = []string{
	"SQLInstance", "SQLDatabase", "StorageBucket", "ComputeDisk", "FilestoreInstance", "BigQueryDataset", "BigQueryTable", "SpannerInstance",
	"SpannerDatabase", "AlloyDBCluster", "BigtableInstance", "RedisInstance", "ArtifactRegistryRepository", "SecretManagerSecret",
	"KMSCryptoKey", "FirestoreDatabase", "BigtableTable", "SecretManagerSecretVersion", "RedisCluster", "MemorystoreInstance", "LoggingLogBucket",
	"ComputeSnapshot", "PersistentVolumeClaim", "PersistentVolume",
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

// going returns the changes that would delete a cloud resource.
func (p *planner) going() map[manifest.ID]*Change {
	going := map[manifest.ID]*Change{}
	for _, change := range p.Changes {
		if (change.Action == Delete || change.Action == Recreate && !change.NeverStarted) && kcc.Manages(change.Ref.ID) {
			going[change.Ref.ID] = change
		}
	}
	return going
}

// protect turns a delete into an abandon where the cloud resource must outlive the object.
func (p *planner) protect(ctx context.Context) error {
	going := p.going()
	if len(going) == 0 {
		return nil
	}
	everything, err := p.neighbours(ctx, going)
	if err != nil {
		return err
	}
	p.abandonShared(everything, going)
	return nil
}

// declarers maps each cloud resource to the objects that stand for it once the plan is carried out.
func (p *planner) declarers(everything *kcc.Set, going map[manifest.ID]*Change) map[string][]manifest.ID {
	// The server knows a namespace's project, which the source may not state.
	var admitted, staying []*manifest.Object
	for _, change := range p.Changes {
		if known := cmp.Or(change.admitted, change.Live); known != nil && change.Source != nil && p.Set.Find(known.Kind, known.Namespace, known.Name) != nil {
			admitted = append(admitted, known.Manifest())
		}
	}
	for _, o := range everything.Objects {
		if going[o.ID] == nil && !o.At("metadata.deletionTimestamp").Exists() {
			staying = append(staying, o)
		}
	}
	declarers := map[string][]manifest.ID{}
	for set, objects := range map[*kcc.Set][]*manifest.Object{everything: staying, p.Set: p.Set.Objects, kcc.NewSet(admitted): admitted} {
		for _, o := range objects {
			identity := set.CloudIdentity(o)
			declarers[identity] = append(declarers[identity], o.ID)
		}
	}
	delete(declarers, "")
	return declarers
}

// abandonShared marks the objects whose cloud resource must stay. everything holds each going object as it is now.
func (p *planner) abandonShared(everything *kcc.Set, going map[manifest.ID]*Change) {
	declarers := p.declarers(everything, going)
	var leaving, unmanaged []*manifest.Object
	for _, o := range everything.Objects {
		change := going[o.ID]
		if change == nil {
			continue
		}
		twins := slices.DeleteFunc(slices.Clone(declarers[everything.CloudIdentity(o)]), func(id manifest.ID) bool { return id == o.ID })
		switch {
		case len(twins) > 0:
			first := slices.MinFunc(twins, func(a, b manifest.ID) int { return cmp.Compare(a.String(), b.String()) })
			change.Abandon, change.Note = true, "the cloud resource stays: "+first.String()+" declares it too"
		case change.Abandon || abandons(o) || change.Source != nil && abandons(change.Source):
			change.Abandon, change.Note = true, "the cloud resource stays"
			unmanaged = append(unmanaged, o)
		default:
			leaving = append(leaving, o)
		}
	}
	// What stays must go on working: a cluster keeps its pools, and they keep their account and network.
	for _, o := range leaving {
		parent := everything.Parent(o)
		if parent == nil || going[parent.ID] == nil || !going[parent.ID].Abandon {
			continue
		}
		if slices.Contains(unmanaged, parent) || going[parent.ID].Action == Recreate && going[o.ID].Action == Recreate {
			going[o.ID].Abandon, going[o.ID].Note = true, "the cloud resource stays with "+parent.Short()
			unmanaged = append(unmanaged, o)
		}
	}
	leaving = slices.DeleteFunc(leaving, func(o *manifest.Object) bool { return going[o.ID].Abandon })
	for id := range neededBy(unmanaged, leaving) {
		going[id].Abandon, going[id].Note = true, "the cloud resource stays, since another that stays needs it"
	}
	for _, o := range unmanaged {
		if change := going[o.ID]; change.Action == Recreate && precious(o.ID) {
			p.Add(change.Source.Root().Warnf(rule.NoEffect, "%s is abandoned, not deleted, so the new object takes the existing resource over as it is", o.Short()).
				WithFix("to replace the resource itself, remove its deletion-policy annotation and apply that first"))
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
		found := finding.Errorf(rule.DeleteNotAllowed, "%s left the source, and pruning would delete it with all that it holds", id.Short()).
			WithFix("put it back in the source, or pass --allow-delete %s", id.Short())
		found.Object = change.Object
		if change.Action == Recreate {
			found = change.Source.Root().Errorf(rule.DeleteNotAllowed, "%s would be deleted and created again (%s)", id.Short(), change.Note).
				WithFix("pass --allow-delete %s", id.Short())
		}
		change.Action, change.Note = Blocked, "needs --allow-delete "+id.Short()
		p.Add(found)
	}
}
