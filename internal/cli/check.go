package cli

import (
	"context"
	"runtime"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/kfgke/kfgke/internal/check"
	"github.com/kfgke/kfgke/internal/check/fix"
	"github.com/kfgke/kfgke/internal/check/workload"
	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/source/render"
)

// fixRounds bounds --fix: one edit can uncover another, as a renamed key does its value.
const fixRounds = 5

type checkFlags struct {
	fix, strict bool
	workloads   []string
}

func (a *app) checkCommand() *cobra.Command {
	var own checkFlags
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Find what would fail or be ignored, without a cluster",
		Long: `Name every fault that can be known before apply, at its line and with its fix. Each PATH is judged alone.
With --context, --kubeconfig or --management-cluster, the cluster's CRDs and objects count too.
With --gcp=on, so do GKE's versions, the zones' machines and GPUs, and quota.`,
		Example: `  kfgke check kubeflow --strict
  kfgke check kubeflow --fix
  kfgke check kubeflow --workloads jobs/`,
		Run: a.action(func(ctx context.Context, args []string) int { return a.runCheck(ctx, a.paths(args), own) }),
	}
	command.Flags().BoolVar(&own.fix, "fix", false, "make the edits that have one right answer")
	command.Flags().BoolVar(&own.strict, "strict", false, "fail on warnings too")
	command.Flags().StringArrayVar(&own.workloads, "workloads", nil, "a `path` of jobs to fit to the pools; repeatable")
	return command
}

// checked is the verdict on one path.
type checked struct {
	finding.Log
	source     *render.Result
	placements []workload.Placement
	// away is set if the cluster was named and could not be asked.
	away error
}

func (a *app) runCheck(ctx context.Context, paths []string, own checkFlags) int {
	options, err := a.checkOptions(ctx, api.Off)
	if err != nil {
		return a.failWith(err)
	}
	if own.fix && slices.Contains(paths, "-") {
		return a.refuse(usage("--fix cannot edit stdin").WithFix("name the file"))
	}
	if own.fix {
		if err := a.fix(ctx, paths, own, options); err != nil {
			return a.failWith(err)
		}
	}
	var away error
	objects := 0
	a.checkAll(ctx, paths, own, options, func(result checked) {
		a.doc.Add(result.Log)
		a.doc.Placements = append(a.doc.Placements, result.placements...)
		a.noteChecked(result.source)
		if objects += len(result.source.Objects); result.away != nil {
			away = result.away
		}
	})
	a.closing = func(p *report.Printer) {
		for _, fixed := range a.doc.Fixed {
			p.Fixed(fixed)
		}
		p.Placements(a.doc.Placements)
		p.Line("Checked %s: %s.", finding.Plural(objects, "object"), a.doc.Tally())
		if fixable := len(slices.DeleteFunc(slices.Clone(a.doc.Findings), func(f finding.Finding) bool { return f.Edit == nil })); fixable > 0 && !own.fix {
			p.Line("`kfgke check --fix` mends %d of them.", fixable)
		}
	}
	switch {
	case a.failed() || own.strict && a.doc.Count(finding.Warning) > 0:
		return exitRefused
	case away != nil:
		return a.failWith(away)
	case ctx.Err() != nil:
		return a.stopAt(finding.Errorf(rule.ClusterUnavailable, "%v", context.Cause(ctx)))
	}
	return exitDone
}

// noteChecked lists the objects for a JUnit report.
func (a *app) noteChecked(source *render.Result) {
	for _, o := range source.Objects {
		a.doc.Checked = append(a.doc.Checked, o.String())
	}
}

func (a *app) fix(ctx context.Context, paths []string, own checkFlags, options check.Options) error {
	for range fixRounds {
		var findings []finding.Finding
		a.checkAll(ctx, paths, own, options, func(result checked) { findings = append(findings, result.Findings...) })
		fixed, err := fix.Apply(findings)
		if a.doc.Fixed = append(a.doc.Fixed, fixed...); err != nil || len(fixed) == 0 {
			return err
		}
	}
	return nil
}

// checkAll judges the paths side by side, and hands the results over in order.
func (a *app) checkAll(ctx context.Context, paths []string, own checkFlags, options check.Options, take func(checked)) {
	var jobs []*render.Result
	for _, path := range own.workloads {
		jobs = append(jobs, render.Run(render.Options{Path: path, Stdin: a.stdin, Workloads: true}))
		a.remember(path, jobs[len(jobs)-1])
	}
	workers := runtime.GOMAXPROCS(0)
	if a.flags.namesCluster() {
		workers = 1 // connecting changes the app
	}
	for batch := range slices.Chunk(paths, 8*workers) {
		results := make([]checked, len(batch))
		slots := make(chan struct{}, workers)
		var running sync.WaitGroup
		for i, path := range batch {
			slots <- struct{}{}
			running.Go(func() {
				defer func() { <-slots }()
				results[i] = a.checkOne(ctx, render.Run(a.renderOptions(path, own.workloads...)), jobs, options)
			})
		}
		running.Wait()
		for i, result := range results {
			a.remember(batch[i], result.source)
			take(result)
		}
	}
}

func (a *app) checkOne(ctx context.Context, source *render.Result, jobs []*render.Result, options check.Options) checked {
	result := checked{source: source}
	if a.flags.namesCluster() {
		_, options.Cluster, result.away = a.survey(ctx, source)
	}
	result.Log = check.Run(ctx, source, options)
	if len(jobs) > 0 {
		var log finding.Log
		log, result.placements = check.Workloads(kcc.NewSet(source.Objects), jobs, options.Ignore)
		result.Merge(log)
	}
	return result
}
