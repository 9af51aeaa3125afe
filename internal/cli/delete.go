package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/engine/apply"
	"github.com/kfgke/kfgke/internal/engine/plan"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/report"
)

type deleteFlags struct {
	plan.DeleteOptions
	yes, dryRun bool
}

func (a *app) deleteCommand() *cobra.Command {
	var own deleteFlags
	command := &cobra.Command{
		Use:   "delete [PATH]",
		Short: "Remove what this folder applied, in reverse order",
		Long:  "Show the plan, ask for the cluster's name, delete and wait. Storage is kept, and no API is disabled.",
		Example: `  kfgke delete kubeflow --dry-run
  kfgke delete kubeflow --yes --delete-storage`,
		Run: a.action(func(ctx context.Context, args []string) int { return a.runDelete(ctx, args, own) }),
	}
	set := command.Flags()
	set.BoolVarP(&own.yes, "yes", "y", false, "do not ask; needed without a terminal")
	set.BoolVar(&own.dryRun, "dry-run", false, "only show the plan")
	set.BoolVar(&own.Storage, "delete-storage", false, "delete buckets, databases and disks too")
	set.BoolVar(&own.Abandon, "abandon", false, "remove the objects, and leave every cloud resource in place")
	set.StringSliceVar(&own.AllowDelete, "allow-delete", nil, "also delete the cluster or store `KIND/NAME`, which the source no longer declares; repeatable")
	a.flags.registerLimits(set)
	return command
}

func (a *app) runDelete(ctx context.Context, args []string, own deleteFlags) int {
	if own.Storage && own.Abandon {
		return a.refuse(usage("--abandon keeps every cloud resource, so it excludes --delete-storage").WithFix("drop one of them"))
	}
	source, client, code := a.reach(ctx, args, a.flags.inventory != "")
	if code != exitDone {
		return code
	}
	set := kcc.NewSet(source.Objects)
	held, err := a.loadInventory(ctx, client, source, set)
	if err != nil {
		return a.failWith(err)
	}
	target := plan.Target{Client: client, Set: set, Inventory: held, Partial: source.Partial()}
	var changes *plan.Plan
	if target.Live, err = client.Fetch(ctx, kube.RefsOf(source.Objects)); err == nil {
		changes, err = plan.Removal(ctx, target, own.DeleteOptions)
	}
	if err != nil {
		return a.stopAt(client.Explain("read the objects", err))
	}
	if code := a.present(changes, source); code != exitDone || own.dryRun {
		return code
	}
	if !changes.Writes() && len(changes.Forget) == 0 {
		a.closing = func(p *report.Printer) {
			p.Line("There is nothing to delete in the inventory %q of the namespace %s.", held.ID, held.Namespace)
		}
		return exitDone
	}
	name := held.ID
	for _, change := range changes.Changes {
		if kcc.Is(change.Ref.ID, kcc.KindCluster) {
			name = change.Ref.Name
		}
	}
	if changes.Writes() && !own.yes && !a.confirmPlan(ctx, fmt.Sprintf("To delete this on %q, type %s:", client.Name, name), name) {
		return exitRefused
	}
	engine := a.engine(client, kcc.NewSet(nil), held)
	return a.conclude(engine, a.follow(engine, func() apply.Outcome { return engine.Delete(ctx, changes) }))
}
