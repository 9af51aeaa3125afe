package apply

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sethvargo/go-retry"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/engine/plan"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// metadataPatch is a merge patch that holds only for the object, or the version of it, that it names.
type metadataPatch struct {
	Metadata metav1.ObjectMeta `json:"metadata"`
}

// briefly retries what a moment mends: a controller's write in between, or a CRD that is not yet served.
func briefly(ctx context.Context, try func(context.Context) error, passes func(error) bool) error {
	return retry.Do(ctx, retry.WithMaxRetries(20, retry.NewConstant(250*time.Millisecond)), func(ctx context.Context) error {
		err := try(ctx)
		if passes(err) {
			return retry.RetryableError(err)
		}
		return err
	})
}

func (r *run) write(ctx context.Context, id manifest.ID) (written *kube.Object, err error) {
	change := r.changes[id]
	ref := change.Ref
	if change.Live != nil && change.Action != plan.Recreate {
		if err := r.takeOverFields(ctx, change); err != nil {
			return nil, plan.Refusal(r.Client, change, err)
		}
	}
	err = briefly(ctx, func(ctx context.Context) error {
		written, err = r.Client.Apply(ctx, ref.Type(), ref.Namespace, ref.Name, change.Body, kube.Write{Force: change.Force})
		return err
	}, func(err error) bool { return errors.Is(err, kube.ErrNotServed) })
	if err != nil {
		return nil, plan.Refusal(r.Client, change, err)
	}
	r.wrote.Store(true)
	r.written.Store(id, string(written.UID))
	return written, nil
}

// takeOverFields moves what kubectl wrote to our manager, so that a field can be removed later.
func (r *run) takeOverFields(ctx context.Context, change *plan.Change) error {
	managers := sets.New(plan.KubectlManagers...).Insert(kube.FieldManager)
	isOursToTake := func(entry metav1.ManagedFieldsEntry) bool {
		return managers.Has(entry.Manager) && (entry.Manager != kube.FieldManager || entry.Operation == metav1.ManagedFieldsOperationUpdate)
	}
	if !slices.ContainsFunc(change.Live.ManagedFields, isOursToTake) {
		return nil
	}
	return briefly(ctx, func(ctx context.Context) error {
		live, err := r.Client.Get(ctx, change.Ref.Type(), change.Ref.Namespace, change.Ref.Name)
		if live == nil {
			return err
		}
		upgraded := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{ResourceVersion: live.ResourceVersion, ManagedFields: live.ManagedFields}}
		for i, entry := range upgraded.ManagedFields {
			if isOursToTake(entry) { // csaupgrade passes over kubectl's own server-side applies
				upgraded.ManagedFields[i].Operation = metav1.ManagedFieldsOperationUpdate
			}
		}
		if err := csaupgrade.UpgradeManagedFields(upgraded, managers, kube.FieldManager); err != nil {
			return err
		}
		_, err = r.Client.Patch(ctx, live, types.MergePatchType, metadataPatch{upgraded.ObjectMeta})
		return err
	}, apierrors.IsConflict)
}

// delete acts only on the object that the plan saw: every request names its UID.
func (r *run) delete(ctx context.Context, id manifest.ID) (*kube.Object, error) {
	change := r.changes[id]
	err := briefly(ctx, func(ctx context.Context) error {
		live, err := r.Client.Get(ctx, change.Ref.Type(), id.Namespace, id.Name)
		switch {
		case live == nil || live.UID != change.Live.UID || live.DeletionTimestamp != nil:
			return err
		case change.NeverStarted && len(live.Finalizers) > 0:
			return finding.Errorf(rule.PlanStale, "Config Connector has begun work on %s since the plan, so it is not deleted", id.Short()).WithFix("plan again")
		case change.Abandon && live.Annotations[kcc.DeletionPolicy] != "abandon":
			patch := metadataPatch{metav1.ObjectMeta{ResourceVersion: live.ResourceVersion, Annotations: map[string]string{kcc.DeletionPolicy: "abandon"}}}
			if live, err = r.Client.Patch(ctx, live, types.MergePatchType, patch); err != nil {
				return err
			}
		}
		if err = r.Client.Delete(ctx, live, change.NeverStarted || change.Abandon, kube.Write{}); err == nil {
			r.wrote.Store(true)
		}
		return err
	}, apierrors.IsConflict)
	return nil, err
}
