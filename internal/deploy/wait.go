package deploy

import (
	"context"
	"errors"

	"github.com/kfgke/kfgke/internal/engine/apply"
	"github.com/kfgke/kfgke/internal/engine/plan"
	"github.com/kfgke/kfgke/internal/engine/wait"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/verdict"
)

// Wait watches the source's objects until all are ready, or one has a cause.
func (r *Run) Wait(ctx context.Context, path string) verdict.Verdict {
	target, err := r.watchable(ctx, path)
	if err != nil {
		return r.end(err)
	}
	result := r.work(target, func(e *apply.Engine) apply.Outcome { return e.Wait(ctx, false) })
	if result == verdict.Done {
		r.Doc.Pools = poolsOf(target.Objects)
	}
	return result
}

// Status takes one look.
func (r *Run) Status(ctx context.Context, path string) verdict.Verdict {
	target, err := r.watchable(ctx, path)
	if err != nil {
		return r.end(err)
	}
	r.Doc.AsTree = true
	return r.workUnseen(target, func(wait.Progress) {}, func(e *apply.Engine) apply.Outcome { return e.Wait(ctx, true) })
}

// watchable does without an inventory, which only adds what an earlier run held against an object.
func (r *Run) watchable(ctx context.Context, path string) (plan.Target, error) {
	s, err := r.reach(ctx, path, false)
	if err == nil {
		err = r.take(s.doctor().Served(ctx).Log)
	}
	if err != nil {
		return plan.Target{}, err
	}
	target, err := r.target(ctx, s)
	switch cause, _ := errors.AsType[finding.Finding](err); cause.Rule {
	case rule.InventoryID:
		return target, nil
	case rule.PermissionDenied:
		r.Doc.Skip("earlier failures", cause.Message)
		return target, nil
	}
	return target, err
}
