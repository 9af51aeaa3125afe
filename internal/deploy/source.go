package deploy

import (
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"time"

	"github.com/kfgke/kfgke/internal/check"
	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/google/facts"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/source/render"
	"github.com/kfgke/kfgke/internal/source/revision"
	"github.com/kfgke/kfgke/internal/verdict"
)

func (r *Run) renderOptions(path string, notResources ...string) render.Options {
	isUnset := func(path string) bool { return path == "" }
	return render.Options{
		Path: path, Stdin: r.Stdin, Set: r.Set, SettersFile: r.SettersFile,
		NotResources: slices.DeleteFunc(slices.Concat(notResources, []string{r.ServerConfig}), isUnset),
	}
}

// whileAllowed gives up on work that cannot be cancelled, as kustomize's cannot. The work must write no file.
func whileAllowed[T any](ctx context.Context, work func() T) (result T, _ error) {
	done, crashed := make(chan T, 1), make(chan string, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				crashed <- fmt.Sprintf("%v\n%s", cause, debug.Stack())
			}
		}()
		done <- work()
	}()
	select {
	case result = <-done:
		return result, nil
	case cause := <-crashed:
		panic(cause) // on the caller's goroutine, where it is reported
	case <-ctx.Done():
		return result, finding.Errorf(rule.Timeout, "%v while the source was being read", context.Cause(ctx)).
			AsTemporary().WithFix("allow more time with --timeout; kustomize is slow on thousands of objects")
	}
}

func rendered(ctx context.Context, options render.Options) (*render.Result, error) {
	return whileAllowed(ctx, func() *render.Result { return render.Run(options) })
}

// loadWith renders a source. Its faults are in the result; the error is for time that ran out.
func (r *Run) loadWith(ctx context.Context, options render.Options) (*render.Result, error) {
	source, err := rendered(ctx, options)
	if err == nil {
		r.remember(options.Path, source)
	}
	return source, err
}

func (r *Run) load(ctx context.Context, path string) (*render.Result, error) {
	return r.loadWith(ctx, r.renderOptions(path))
}

// loadWhole is for a use case that only looks something up in the source.
func (r *Run) loadWhole(ctx context.Context, path string) (*render.Result, error) {
	source, err := r.load(ctx, path)
	if err == nil && source.Incomplete {
		r.Doc.Add(source.Log)
		err = reported(verdict.Refused)
	}
	return source, err
}

// accept reports the faults of reading a source, for a use case that does not judge it by the rules.
func (r *Run) accept(source *render.Result, mayBeEmpty bool) error {
	err := r.take(check.Reading(source, r.Ignore))
	if err == nil && len(source.Objects) == 0 && !mayBeEmpty {
		return check.Empty(source)
	}
	return err
}

// remember keeps what printers and reports need to know of a source.
func (r *Run) remember(path string, source *render.Result) {
	maps.Copy(r.Doc.Sources, source.Sources)
	r.Doc.Secrets.Merge(source.Secrets)
	if len(r.Reports) == 0 {
		return
	}
	if r.Doc.Root == "" {
		r.Doc.Root = revision.Root(path)
	}
	set := kcc.NewSet(source.Objects)
	if clusters := set.OfKind(kcc.KindCluster); len(clusters) == 1 {
		name := set.ClusterName(clusters[0])
		r.Doc.Cluster = report.Cluster{Name: name.Name, Project: name.Project, Location: name.Location}
	}
}

// noteChecked lists the objects for a JUnit report.
func (r *Run) noteChecked(source *render.Result) {
	for _, o := range source.Objects {
		r.Doc.Checked = append(r.Doc.Checked, o.String())
	}
}

// checkOptions gathers what the settings put at a check's disposal.
func (r *Run) checkOptions(ctx context.Context, googleByDefault api.Mode) (options check.Options, err error) {
	options = check.Options{Ignore: r.Ignore, Now: time.Now()}
	if r.ServerConfig != "" {
		if options.ServerConfig, err = facts.LoadServerConfig(r.ServerConfig); err != nil {
			return options, err
		}
	}
	err = r.connectGoogle(ctx, googleByDefault)
	options.Google, options.NoGoogle = r.google, r.noGoogle
	return options, err
}
