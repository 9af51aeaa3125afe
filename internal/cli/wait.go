package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/kfgke/kfgke/internal/check"
	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/driver/kcc/doctor"
	"github.com/kfgke/kfgke/internal/engine/apply"
	"github.com/kfgke/kfgke/internal/engine/wait"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/source/render"
)

func (a *app) waitCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "wait [PATH]",
		Short:   "Wait until the objects are ready, however they were applied",
		Long:    "Watch every object of the source, and stop at the first cause that will not mend itself.",
		Example: `  kfgke wait kubeflow --timeout 45m`,
		Run: a.action(func(ctx context.Context, args []string) int {
			engine, code := a.watcher(ctx, args)
			if code != exitDone {
				return code
			}
			return a.conclude(engine, a.follow(engine, func() apply.Outcome { return engine.Wait(ctx, false) }))
		}),
	}
	a.flags.registerLimits(command.Flags())
	return command
}

func (a *app) statusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "status [PATH]",
		Short:   "Show the objects' state once, as a tree",
		Long:    "Take one look. Exit 0 if all is ready, 3 if an object reports a failure, and 4 if work is in progress.",
		Example: `  kfgke status kubeflow`,
		Run: a.action(func(ctx context.Context, args []string) int {
			engine, code := a.watcher(ctx, args)
			if code != exitDone {
				return code
			}
			engine.Emit, a.budget = func(wait.Progress) {}, report.DiagnosisLines
			outcome := engine.Wait(ctx, true)
			a.doc.Add(outcome.Log)
			a.doc.SetObjects(outcome.Objects)
			a.closing = func(p *report.Printer) {
				p.Tree(a.doc.Objects)
				p.Line("%s", report.StateSummary(a.doc.Objects))
			}
			return exitCodes[outcome.Result]
		}),
	}
	a.flags.registerLimits(command.Flags())
	return command
}

// reach renders one path and connects, for the commands that do not judge the source by the rules.
func (a *app) reach(ctx context.Context, args []string, mayBeEmpty bool) (*render.Result, *kube.Client, int) {
	path, ok := a.onePath(args)
	if !ok {
		return nil, nil, exitRefused
	}
	source := a.load(path)
	if a.doc.Add(check.Silence(source.Log, source, a.flags.ignore)); a.failed() {
		return nil, nil, exitRefused
	}
	if len(source.Objects) == 0 && !mayBeEmpty {
		return nil, nil, a.refuse(check.Empty(source))
	}
	if err := a.connectGoogle(ctx, api.Auto); err != nil {
		return nil, nil, a.failWith(err)
	}
	client, err := a.open(ctx, source)
	if err != nil {
		return nil, nil, a.failWith(err)
	}
	return source, client, exitDone
}

func (a *app) watcher(ctx context.Context, args []string) (*apply.Engine, int) {
	source, client, code := a.reach(ctx, args, false)
	if code != exitDone {
		return nil, code
	}
	set := kcc.NewSet(source.Objects)
	if a.doc.Add(doctor.Doctor{Client: client, Set: set}.Served(ctx).Log); a.failed() {
		return nil, a.exitForExamination()
	}
	// The inventory only adds what an earlier apply held against an object.
	held, err := a.loadInventory(ctx, client, source, set)
	if err != nil {
		switch cause := manifest.AsFinding(err); cause.Rule {
		case rule.InventoryID:
		case rule.PermissionDenied:
			a.doc.Skipped = append(a.doc.Skipped, finding.Skipped{Check: "earlier failures", Reason: cause.Message})
		default:
			return nil, a.stopAt(cause)
		}
	}
	return a.engine(client, set, held), exitDone
}
