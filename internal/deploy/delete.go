package deploy

import (
	"context"
	"fmt"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/engine/apply"
	"github.com/kfgke/kfgke/internal/engine/plan"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/verdict"
)

// DeleteRequest asks for what a folder applied to be removed.
type DeleteRequest struct {
	Path string
	plan.TeardownOptions
	Yes, DryRun bool
}

// Delete plans, asks for the cluster's name, deletes and waits.
func (r *Run) Delete(ctx context.Context, request DeleteRequest) verdict.Verdict {
	planned, err := r.planTeardown(ctx, request)
	switch {
	case err != nil || request.DryRun:
		return r.end(err)
	case !planned.Writes() && len(planned.Forget) == 0 && len(planned.Changes) > 0:
		r.Doc.Remark("There is nothing to delete but what the plan keeps.")
		return verdict.Done
	case !planned.Writes() && len(planned.Forget) == 0:
		r.Doc.Remark("There is nothing to delete in the inventory %q of the namespace %s.",
			planned.Inventory.ID, planned.Inventory.Namespace)
		return verdict.Done
	case planned.Writes() && !request.Yes:
		name := nameToType(planned)
		question := fmt.Sprintf("To delete this on %q, type %s:", planned.Client.Name, name)
		if err := r.Console.Confirm(ctx, question, name); err != nil {
			return r.end(err)
		}
	}
	return r.work(planned.Target, func(e *apply.Engine) apply.Outcome { return e.Delete(ctx, planned) })
}

func (r *Run) planTeardown(ctx context.Context, request DeleteRequest) (*plan.Plan, error) {
	if request.Storage && request.Abandon {
		return nil, usage("--abandon keeps every cloud resource, so it excludes --delete-storage").WithFix("drop one of them")
	}
	s, err := r.reach(ctx, request.Path, r.Inventory != "")
	if err != nil {
		return nil, err
	}
	target, err := r.target(ctx, s)
	if err != nil {
		return nil, err
	}
	var planned *plan.Plan
	if target.Live, err = s.client.Fetch(ctx, kube.RefsOf(target.Objects)); err == nil {
		planned, err = plan.Teardown(ctx, target, request.TeardownOptions)
	}
	if err != nil {
		return nil, s.client.Explain("read the objects", err)
	}
	return planned, r.present(planned, s.source)
}

func nameToType(planned *plan.Plan) string {
	name := planned.Inventory.ID
	for _, change := range planned.Changes {
		if kcc.Is(change.Ref.ID, kcc.KindCluster) {
			name = change.Ref.Name
		}
	}
	return name
}
