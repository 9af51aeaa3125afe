package deploy

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/user"
	"strings"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/engine/apply"
	"github.com/kfgke/kfgke/internal/engine/plan"
	"github.com/kfgke/kfgke/internal/engine/wait"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/shell"
	"github.com/kfgke/kfgke/internal/verdict"
)

// ApplyRequest asks for a source to be applied.
type ApplyRequest struct {
	DiffRequest
	Yes, NoWait, DryRun bool
	// SavedPlan is a file. Nothing is applied unless the plan is still the one in it.
	SavedPlan string
}

// Apply checks, plans, confirms, writes and waits.
func (r *Run) Apply(ctx context.Context, request ApplyRequest) verdict.Verdict {
	saved, err := r.loadPlan(&request)
	switch {
	case err != nil:
		return r.end(err)
	case request.DryRun:
		return r.Diff(ctx, request.DiffRequest)
	case request.ExitCode || request.Out != "":
		return r.end(usage("--exit-code and --out belong to a dry run").WithFix("add --dry-run, or use `kfgke diff`"))
	case request.NoWait && request.Prune:
		return r.end(usage("--no-wait excludes --prune: nothing is deleted before what replaces it is ready").
			WithFix("drop one of them"))
	}
	planned, err := r.plan(ctx, request.DiffRequest, false)
	if err == nil && saved != nil {
		err = r.checkSaved(ctx, saved, planned)
	}
	if err == nil && planned.Writes() && !request.Yes {
		err = r.Console.Confirm(ctx, fmt.Sprintf("Apply this to %q? [y/N]", planned.Client.Name), "y", "yes")
	}
	if err != nil {
		return r.end(err)
	}
	result := r.work(planned.Target, func(e *apply.Engine) apply.Outcome { return e.Apply(ctx, planned, request.NoWait) })
	if result == verdict.Done && request.NoWait {
		r.Doc.Remark("Readiness is not yet known. `kfgke wait %s` follows the objects.", shell.Word(request.Path))
	} else if result == verdict.Done {
		r.Doc.Pools = poolsOf(planned.Objects)
	}
	return result
}

// loadPlan gives the request the saved plan's options. It returns nil if there is none.
func (r *Run) loadPlan(request *ApplyRequest) (*plan.Saved, error) {
	if request.SavedPlan == "" {
		return nil, nil
	}
	saved, err := plan.Load(request.SavedPlan)
	if err == nil && !saved.Options.Cover(request.Options) {
		err = usage("the plan was made without one of these flags").
			WithFix("pass --prune, --recreate, --allow-delete and --force-conflicts to `kfgke diff --out`")
	}
	request.Options, r.Inventory = saved.Options, cmp.Or(r.Inventory, saved.Namespace+"/"+saved.Inventory)
	return &saved, err
}

func (r *Run) checkSaved(ctx context.Context, saved *plan.Saved, planned *plan.Plan) error {
	reasons, err := saved.Outdated(ctx, planned)
	if err != nil {
		return planned.Client.Explain("identify the cluster", err)
	}
	if len(reasons) > 0 {
		r.Doc.Report(plan.Stale(reasons))
		return r.refuse()
	}
	r.Doc.Add(finding.Log{Skipped: planned.Skipped})
	return nil
}

// work shows progress while the engine writes or waits.
func (r *Run) work(target plan.Target, task func(*apply.Engine) apply.Outcome) verdict.Verdict {
	show, done := r.Console.Working()
	defer done()
	return r.workUnseen(target, show, task)
}

func (r *Run) workUnseen(
	target plan.Target, show func(wait.Progress), task func(*apply.Engine) apply.Outcome,
) verdict.Verdict {
	outcome := task(&apply.Engine{Target: target, Limits: r.Limits, Holder: holder(), Emit: show})
	r.Doc.Add(outcome.Log)
	r.Doc.SetObjects(outcome.States)
	return outcome.Verdict
}

// holder says who runs this, for a second writer to read.
func holder() string {
	if job := os.Getenv("CI_JOB_URL"); job != "" {
		return job
	}
	name := "someone"
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	host, _ := os.Hostname()
	return strings.ToValidUTF8(fmt.Sprintf("%s@%s (process %d)", name, host, os.Getpid()), "?")
}

// poolsOf sums up the pools that outlast their cluster's creation.
func poolsOf(objects []*manifest.Object) (pools []report.Pool) {
	for _, pool := range kcc.NewSet(objects).Pools() {
		if !pool.Temporary {
			pools = append(pools, report.Pool{
				Object: pool.Object.String(), Name: pool.Name, MachineType: pool.MachineType,
				Provisioning: pool.Provisioning(), GPUType: pool.GPUType, GPUCount: pool.GPUCount,
				MinNodes: pool.Min, MaxNodes: pool.Max, Unproven: pool.GPUCount > 0 && pool.Initial == 0,
			})
		}
	}
	return pools
}
