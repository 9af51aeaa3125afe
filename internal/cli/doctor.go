package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kfgke/kfgke/internal/check"
	"github.com/kfgke/kfgke/internal/check/workload"
	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/driver/kcc/doctor"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/source/render"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor [PATH]",
		Short: "Tell whether the management cluster is fit to provision",
		Long:  "Examine the context, Config Connector's CRDs, mode and pods, the namespace and the caller's permissions. Each fault comes with what mends it.",
		Example: `  kfgke doctor kubeflow
  kfgke doctor --namespace demo-project`,
		Run: a.action(a.runDoctor),
	}
}

func (a *app) runDoctor(ctx context.Context, args []string) int {
	path, ok := a.onePath(args)
	if !ok {
		return exitRefused
	}
	source := a.load(path)
	if source.Incomplete && len(args)+len(a.flags.files) == 0 && source.Config == nil {
		source = &render.Result{} // the current folder was not meant as a source
	}
	if source.Incomplete {
		a.doc.Add(source.Log)
		return exitRefused
	}
	client, err := a.open(ctx, source)
	if err != nil {
		return a.failWith(err)
	}
	set := kcc.NewSet(source.Objects)
	examined := doctor.Doctor{Client: client, Set: set, Namespace: home(source, set, client.Namespace)}.Full(ctx)
	examined.Log = check.Silence(examined.Log, source, a.flags.ignore)
	return a.verdict(examined)
}

// verdict ends a command that examines a cluster.
func (a *app) verdict(examined finding.Examination) int {
	a.doc.Add(examined.Log)
	a.doc.Checks, a.budget = examined.Passed, report.DiagnosisLines
	a.closing = func(p *report.Printer) {
		for _, passed := range examined.Passed {
			p.Line("ok: %s: %s", passed.Name, passed.Result)
		}
		p.Line("%s.", a.doc.Tally())
	}
	switch {
	case !a.failed():
		return exitDone
	case a.exitForExamination() == exitUnfinished:
		return exitUnfinished
	}
	return exitFailed
}

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify PATH",
		Short: "On the Kubeflow cluster: did a workload get what it declared?",
		Long: `Compare workloads with the pods that their operators made, and trace what is missing to its cause:
the CRD, the operator, a webhook or the scheduler. Nothing is changed.`,
		Example: `  kfgke verify jobs/mnist.yaml --context gke_demo-project_us-central1-a_kubeflow -n team-a`,
		Run: a.action(func(ctx context.Context, args []string) int {
			path, ok := a.onePath(args)
			if !ok {
				return exitRefused
			}
			options := a.renderOptions(path)
			options.Workloads = true
			source := render.Run(options)
			a.remember(path, source)
			if a.doc.Add(check.Silence(check.WorkloadSource(source), source, a.flags.ignore)); a.failed() {
				return exitRefused
			}
			if !slices.ContainsFunc(source.Objects, workload.IsOne) {
				return a.refuse(finding.Errorf(rule.EmptySource, "there is no workload here").At(finding.Pos{File: path}).
					WithFix("name a file that holds a job, a notebook or another kind that makes pods"))
			}
			client, err := kube.FromKubeconfig(a.flags.kubeconfig, a.flags.context)
			if err != nil {
				return a.failWith(err)
			}
			if a.flags.namespace != "" {
				client.Namespace = a.flags.namespace
			}
			verified := workload.Verify(ctx, client, source.Objects)
			verified.Log = check.Silence(verified.Log, source, a.flags.ignore)
			return a.verdict(verified)
		}),
	}
}
