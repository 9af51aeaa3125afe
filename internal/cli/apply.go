package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kfgke/kfgke/internal/engine/apply"
	"github.com/kfgke/kfgke/internal/engine/plan"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/shell"
)

type applyFlags struct {
	diffFlags
	yes, noWait, dryRun bool
	savedPlan           string
}

func (a *app) applyCommand() *cobra.Command {
	var own applyFlags
	command := &cobra.Command{
		Use:   "apply [PATH]",
		Short: "Check, plan, confirm, apply and wait",
		Long: `Write each object as soon as what it needs is ready, and wait until all are, or until one has a cause.
If any object fails the checks or the dry run, nothing is written.`,
		Example: `  kfgke apply kubeflow
  kfgke apply kubeflow --yes --prune
  kfgke apply kubeflow --yes --plan plan.json`,
		Run: a.action(func(ctx context.Context, args []string) int { return a.runApply(ctx, args, own) }),
	}
	set := command.Flags()
	own.register(set)
	set.BoolVarP(&own.yes, "yes", "y", false, "do not ask; needed without a terminal")
	set.BoolVar(&own.noWait, "no-wait", false, "write everything at once and return")
	set.BoolVar(&own.dryRun, "dry-run", false, "the same as diff")
	set.StringVar(&own.savedPlan, "plan", "", "apply this saved plan `file`, unless the source or the cluster has changed since")
	a.flags.registerLimits(set)
	return command
}

func (a *app) runApply(ctx context.Context, args []string, own applyFlags) int {
	var saved plan.Saved
	if own.savedPlan != "" {
		var err error
		if saved, err = plan.Load(own.savedPlan); err != nil {
			return a.failWith(err)
		}
		if !saved.Options.Cover(own.Options) {
			return a.refuse(usage("the plan was made without one of these flags").WithFix("pass --prune, --recreate, --allow-delete and --force-conflicts to `kfgke diff --out`"))
		}
		if own.Options = saved.Options; a.flags.inventory == "" {
			a.flags.inventory = saved.Inventory
		}
	}
	switch {
	case own.dryRun:
		return a.runDiff(ctx, args, own.diffFlags)
	case own.exitCode || own.out != "":
		return a.refuse(usage("--exit-code and --out belong to a dry run").WithFix("add --dry-run, or use `kfgke diff`"))
	case own.noWait && own.Prune:
		return a.refuse(usage("--no-wait excludes --prune: nothing is deleted before what replaces it is ready").WithFix("drop one of them"))
	}
	path, ok := a.onePath(args)
	if !ok {
		return exitRefused
	}
	engine, changes, code := a.plan(ctx, path, own.Options, true)
	if code != exitDone {
		return code
	}
	if own.savedPlan != "" {
		if reasons := saved.Outdated(changes.Save(own.Options)); len(reasons) > 0 {
			a.closing = sayRefused
			return a.refuse(plan.Stale(reasons))
		}
	}
	if changes.Writes() && !own.yes && !a.confirmPlan(ctx, fmt.Sprintf("Apply this to %q? [y/N]", engine.Client.Name), "y", "yes") {
		return exitRefused
	}
	outcome := a.follow(engine, func() apply.Outcome { return engine.Apply(ctx, changes, own.noWait) })
	if own.noWait && outcome.Result == apply.Done {
		a.closing = func(p *report.Printer) {
			p.Line("Readiness is not yet known. `kfgke wait %s` follows the objects.", shell.Word(path))
		}
		return exitDone
	}
	return a.conclude(engine, outcome)
}

// confirmPlan makes sure that the person who is asked has seen the plan.
func (a *app) confirmPlan(ctx context.Context, question string, answers ...string) bool {
	if _, isTerminal := terminal(a.stdin); isTerminal && a.flags.output != outputText {
		a.printPlan()
	}
	return a.confirm(ctx, question, answers...)
}

// follow shows progress while the engine works. The diagnosis comes after it, outside any folded section.
func (a *app) follow(engine *apply.Engine, work func() apply.Outcome) apply.Outcome {
	if a.flags.output == outputText {
		a.printFindings()
	}
	progress := a.progress()
	engine.Emit, a.waited, a.budget = progress.Show, true, report.DiagnosisLines-report.LinesPerCause
	end := a.notes.Section("progress", "Progress", true)
	outcome := work()
	progress.Clear()
	end()
	a.doc.Add(outcome.Log)
	a.doc.SetObjects(outcome.Objects)
	return outcome
}

func (a *app) conclude(engine *apply.Engine, outcome apply.Outcome) int {
	if outcome.Result == apply.Done {
		a.doc.Pools = report.PoolsOf(engine.Set)
	}
	a.closing = func(p *report.Printer) {
		p.Pools(a.doc.Pools)
		if len(a.doc.Objects) > 0 {
			p.Line("%s", report.StateSummary(a.doc.Objects))
			p.Unready(a.doc.Objects)
		}
	}
	return exitCodes[outcome.Result]
}
