package cli

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kfgke/kfgke/internal/check"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/shell"
	"github.com/kfgke/kfgke/internal/source/config"
	"github.com/kfgke/kfgke/internal/source/render"
	"github.com/kfgke/kfgke/internal/source/scaffold"
	"github.com/kfgke/kfgke/overlays"
)

func (a *app) initCommand() *cobra.Command {
	var request scaffold.Request
	var pipeline scaffold.GitLab
	var withGitLab bool
	command := &cobra.Command{
		Use:   "init DIR --project PROJECT --location LOCATION",
		Short: "Write a new folder that passes check",
		Long: `Write kfgke.yaml, a kustomization and the generated base. Nothing is overwritten.
--context, --management-cluster and --namespace are saved in kfgke.yaml.`,
		Example: `  kfgke init kubeflow --project demo-project --location us-central1-a --gpu nvidia-l4 --spot
  kfgke init clusters/prod --project demo-project --location europe-west4 --overlay private-cluster --gitlab`,
		Args: cobra.MaximumNArgs(1),
		Run: a.action(func(ctx context.Context, args []string) int {
			if len(args)+len(a.flags.files) != 1 || request.Project == "" || request.Location == "" {
				return a.refuse(usage("init needs a folder, --project and --location").WithFix("for example: kfgke init kubeflow --project demo-project --location us-central1-a"))
			}
			request.Dir = a.paths(args)[0]
			request.Management = config.Management{Context: a.flags.context, Cluster: a.flags.managementCluster, Namespace: a.flags.namespace}
			if withGitLab {
				request.GitLab = &pipeline
			}
			return a.runInit(ctx, request)
		}),
	}
	set := command.Flags()
	set.StringVar(&request.Project, "project", "", "the Google Cloud project's `ID`")
	set.StringVar(&request.Location, "location", "", "a `zone` or a region")
	set.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "zone" || name == "region" { // as gcloud and kfctl call it
			return "location"
		}
		return pflag.NormalizedName(name)
	})
	set.StringVar(&request.Name, "name", "", "the cluster's `name` (default: the folder's if it is a valid one, else kubeflow)")
	set.StringVar(&request.GPU, "gpu", "", "add a pool with this GPU `type`, such as nvidia-l4")
	set.BoolVar(&request.Spot, "spot", false, "make the GPU pool spot; without --gpu, add a spot pool")
	set.StringSliceVar(&request.Overlays, "overlay", nil, "copy in a component by `name`: "+strings.Join(overlays.Names(), ", ")+"; repeatable")
	set.BoolVar(&withGitLab, "gitlab", false, "copy in the GitLab template, and write .gitlab-ci.yml if there is none")
	set.StringVar(&pipeline.IdentityProvider, "identity-provider", "", "with --gitlab, the Workload Identity provider's full `name`")
	return command
}

func (a *app) runInit(ctx context.Context, request scaffold.Request) int {
	options, err := a.checkOptions(ctx, api.Off)
	if err != nil {
		return a.failWith(err)
	}
	written, log := scaffold.Init(request, func(source *render.Result) finding.Log { return check.Run(ctx, source, options) })
	if a.doc.Add(log); log.Failed() {
		return exitRefused
	}
	a.doc.Files = written
	a.closing = func(p *report.Printer) {
		p.Line("Wrote %s. Edit %s, then:", finding.Plural(len(written), "file"), filepath.Join(request.Dir, config.FileName))
		for _, next := range []string{"generate", "diff", "apply"} {
			p.Line("  kfgke %s %s", next, shell.Word(request.Dir))
		}
	}
	return exitDone
}

func (a *app) generateCommand() *cobra.Command {
	var mode scaffold.Mode
	var ifPresent bool
	command := &cobra.Command{
		Use:   "generate [PATH]",
		Short: "Write base/ from kfgke.yaml",
		Long:  "Rewrite base/, whole or not at all. A hand edit there is shown and kept, unless --force is given.",
		Example: `  kfgke generate kubeflow
  kfgke generate kubeflow --check`,
		Run: a.action(func(ctx context.Context, args []string) int {
			path, ok := a.onePath(args)
			if !ok {
				return exitRefused
			}
			return a.runGenerate(ctx, path, mode, ifPresent)
		}),
	}
	command.Flags().BoolVar(&mode.Check, "check", false, "write nothing, and exit 1 if base/ is out of date")
	command.Flags().BoolVar(&mode.Force, "force", false, "discard hand edits in base/")
	command.Flags().BoolVar(&ifPresent, "if-present", false, "do nothing in a folder without kfgke.yaml")
	return command
}

func (a *app) runGenerate(ctx context.Context, path string, mode scaffold.Mode, ifPresent bool) int {
	dir := render.Folder(path)
	if _, err := os.Stat(filepath.Join(dir, config.FileName)); err != nil {
		if ifPresent {
			a.doc.Skipped = append(a.doc.Skipped, finding.Skipped{Check: "generate", Reason: "there is no " + config.FileName})
			return exitDone
		}
		return a.refuse(finding.Errorf(rule.FileMissing, "there is no %s here", config.FileName).At(finding.Pos{File: dir}).
			WithFix("name the folder that holds it, or start one with `kfgke init`"))
	}
	options, err := a.checkOptions(ctx, api.Off)
	if err != nil {
		return a.failWith(err)
	}
	changed, log := scaffold.Generate(a.load(dir), mode, func(source *render.Result) finding.Log { return check.Run(ctx, source, options) })
	if a.doc.Add(log); log.Failed() {
		return exitRefused
	}
	a.doc.Files = changed
	a.closing = func(p *report.Printer) {
		for _, file := range changed {
			verb := "wrote"
			if _, err := os.Stat(file); err != nil {
				verb = "removed"
			}
			p.Line("%s %s", verb, file)
		}
		if len(changed) == 0 {
			p.Line("%s is up to date.", filepath.Join(dir, "base"))
		}
	}
	return exitDone
}
