package cli

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kfgke/kfgke/internal/check"
	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/driver/kcc/doctor"
	"github.com/kfgke/kfgke/internal/engine/apply"
	"github.com/kfgke/kfgke/internal/engine/plan"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/source/render"
	"github.com/kfgke/kfgke/internal/source/revision"
)

type diffFlags struct {
	plan.Options
	exitCode     bool
	out, against string
}

func (f *diffFlags) register(set *pflag.FlagSet) {
	set.BoolVar(&f.Prune, "prune", false, "delete what this folder applied and no longer declares")
	set.StringSliceVar(&f.Recreate, "recreate", nil, "delete `KIND/NAME` and create it again; repeatable")
	set.StringSliceVar(&f.AllowDelete, "allow-delete", nil, "let the cluster, database or bucket `KIND/NAME` be pruned or recreated; repeatable")
	set.BoolVar(&f.ForceConflicts, "force-conflicts", false, "take fields over from other managers")
	set.BoolVar(&f.exitCode, "exit-code", false, "in a dry run, exit 2 if there are changes")
	set.StringVar(&f.out, "out", "", "in a dry run, save the plan to this `file` for apply --plan")
}

func (a *app) diffCommand() *cobra.Command {
	var own diffFlags
	command := &cobra.Command{
		Use:     "diff [PATH]",
		Aliases: []string{"plan"},
		Short:   "Show what apply would do, and what it means",
		Long:    "Check the source, compare it with the live objects, and have the server try each change. Nothing is written to the cluster.",
		Example: `  kfgke diff kubeflow
  kfgke diff kubeflow --prune --out plan.json
  kfgke diff kubeflow --against HEAD -o markdown`,
		Run: a.action(func(ctx context.Context, args []string) int { return a.runDiff(ctx, args, own) }),
	}
	own.register(command.Flags())
	command.Flags().StringVar(&own.against, "against", "", "compare with this Git `revision`; needs no cluster and no credentials")
	return command
}

func (a *app) runDiff(ctx context.Context, args []string, own diffFlags) int {
	path, ok := a.onePath(args)
	if !ok {
		return exitRefused
	}
	var changes *plan.Plan
	var code int
	switch {
	case own.against != "" && own.out != "":
		return a.refuse(usage("a plan against a Git revision cannot be applied, so --against excludes --out").WithFix("drop one of them"))
	case own.against != "":
		changes, code = a.planAgainst(ctx, path, own)
	default:
		_, changes, code = a.plan(ctx, path, own.Options, false)
	}
	if code != exitDone {
		return code
	}
	if own.out != "" {
		data, err := json.MarshalIndent(changes.Save(own.Options), "", "  ")
		if err == nil {
			err = a.writeFile(own.out, append(data, '\n'))
		}
		if err != nil {
			return a.refuse(manifest.Unwritable(own.out, err))
		}
		a.doc.Files = []string{own.out}
	}
	if own.exitCode && changes.Differs() {
		return exitChanges
	}
	return exitDone
}

// survey reads what the management cluster knows of a source.
func (a *app) survey(ctx context.Context, source *render.Result) (*kube.Client, *check.Cluster, error) {
	client, err := a.open(ctx, source)
	if err != nil {
		return nil, nil, err
	}
	cluster, err := check.Survey(ctx, client, source.Objects)
	if err != nil {
		return nil, nil, client.Explain("read the objects", err)
	}
	return client, cluster, nil
}

// plan checks a path, examines the cluster and compares the two. A fault in the source outranks a cluster that is away.
func (a *app) plan(ctx context.Context, path string, options plan.Options, toApply bool) (*apply.Engine, *plan.Plan, int) {
	checks, err := a.checkOptions(ctx, api.Auto)
	if err != nil {
		return nil, nil, a.failWith(err)
	}
	source := a.load(path)
	var client *kube.Client
	if !source.Incomplete && len(source.Objects) > 0 {
		client, checks.Cluster, err = a.survey(ctx, source)
	}
	var examined finding.Log
	var examining sync.WaitGroup
	set := kcc.NewSet(source.Objects)
	if client != nil {
		examining.Go(func() { examined = a.examine(ctx, client, source, toApply) })
	}
	a.doc.Add(check.Run(ctx, source, checks))
	a.noteChecked(source)
	examining.Wait()
	if a.failed() {
		return nil, nil, exitRefused
	}
	if err != nil {
		return nil, nil, a.failWith(err)
	}
	if a.doc.Add(check.Silence(examined, source, a.flags.ignore)); a.failed() {
		return nil, nil, a.exitForExamination()
	}
	held, err := a.loadInventory(ctx, client, source, set)
	if err != nil {
		return nil, nil, a.failWith(err)
	}
	target := plan.Target{Client: client, Google: a.google, Set: set, Live: checks.Cluster.Live, Inventory: held, Partial: source.Partial()}
	changes, err := plan.Make(ctx, target, options)
	if err != nil {
		return nil, nil, a.unplannable(ctx, client, set, held.Namespace, err)
	}
	for _, change := range changes.Changes {
		if change.Action == plan.Recreate {
			changes.Add(checks.Cluster.Forgiven[change.Object]...)
		}
	}
	return a.engine(client, set, held), changes, a.present(changes, source)
}

// examine runs the doctor's cheap part. A dry run needs only the kinds to be served.
func (a *app) examine(ctx context.Context, client *kube.Client, source *render.Result, toApply bool) finding.Log {
	set := kcc.NewSet(source.Objects)
	examiner := doctor.Doctor{Client: client, Set: set, Namespace: home(source, set, client.Namespace)}
	log := examiner.Served(ctx).Log
	if toApply && !log.Failed() {
		log.Merge(examiner.BeforeApply(ctx).Log)
	}
	return log
}

func (a *app) exitForExamination() int {
	if slices.ContainsFunc(a.doc.Findings, func(f finding.Finding) bool { return f.Rule == rule.ClusterUnavailable }) {
		return exitUnfinished
	}
	return exitRefused
}

// unplannable looks for the cause when the server cannot even try a write: mostly a webhook that is down.
func (a *app) unplannable(ctx context.Context, client *kube.Client, set *kcc.Set, namespace string, err error) int {
	cause := client.Explain("plan the changes", err)
	if plan.WebhookDown(err) {
		cause = cause.WithFix("an admission webhook does not answer; `kfgke doctor` examines Config Connector's")
		a.add(doctor.Doctor{Client: client, Set: set}.Controller(ctx, namespace)...)
	}
	return a.stopAt(cause)
}

// present puts a plan in the document and, for text, on the screen.
func (a *app) present(changes *plan.Plan, source *render.Result) int {
	plan.HideSecrets(changes.Changes, &a.doc.Secrets)
	a.doc.Changes = append([]*plan.Change{}, changes.Changes...)
	a.doc.Add(check.Silence(changes.Log, source, a.flags.ignore))
	if a.flags.output == outputText {
		a.printPlan()
	}
	if a.failed() {
		a.closing = sayRefused
		return exitRefused
	}
	return exitDone
}

func sayRefused(p *report.Printer) { p.Line("Refused: nothing was changed.") }

func (a *app) printPlan() {
	p := a.text()
	end := p.Section("plan", "Plan", false)
	p.Plan(a.doc.Changes)
	end()
	if len(a.doc.Findings) > a.printed {
		p.Line("")
	}
	a.printFindings()
	p.Line("%s", report.PlanSummary(a.doc.Changes))
}

func (a *app) planAgainst(ctx context.Context, path string, own diffFlags) (*plan.Plan, int) {
	checks, err := a.checkOptions(ctx, api.Off)
	if err != nil {
		return nil, a.failWith(err)
	}
	source := a.load(path)
	a.noteChecked(source)
	if a.doc.Add(check.Run(ctx, source, checks)); a.failed() {
		return nil, exitRefused
	}
	old, err := a.renderRevision(render.Folder(path), own.against)
	if err != nil {
		return nil, a.failWith(err)
	}
	a.doc.Secrets.Merge(old.Secrets)
	if old.Incomplete {
		a.add(finding.Warnf(rule.GitRevision, "%s does not render whole, so objects that it had may show as new", own.against).WithFix("run `kfgke diff` against the cluster"))
	}
	changes := plan.Between(kcc.NewSet(old.Objects), plan.Target{Set: kcc.NewSet(source.Objects), Partial: source.Partial()}, own.Options)
	return changes, a.present(changes, source)
}

// renderRevision renders a path as it was. A path that did not exist renders to nothing.
func (a *app) renderRevision(path, ref string) (*render.Result, error) {
	root := revision.Root(path)
	inside, ok := revision.Within(root, path)
	if root == "" || !ok || path == "-" {
		return nil, finding.Errorf(rule.GitRevision, "this is not in a Git repository").At(finding.Pos{File: path}).WithFix("drop --against to compare with the cluster")
	}
	tree, err := os.MkdirTemp("", "kfgke-revision-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(tree) }()
	if err := revision.Export(root, ref, tree); err != nil {
		return nil, err
	}
	options := a.renderOptions(filepath.Join(tree, inside))
	if _, err := os.Stat(options.Path); errors.Is(err, fs.ErrNotExist) {
		return &render.Result{}, nil
	}
	if setters, isInside := revision.Within(root, options.SettersFile); options.SettersFile != "" && isInside {
		if _, err := os.Stat(filepath.Join(tree, setters)); err == nil {
			options.SettersFile = filepath.Join(tree, setters)
		}
	}
	return render.Run(options), nil
}
