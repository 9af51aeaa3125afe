package cli

import (
	"context"
	"errors"
	"maps"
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
)

func (a *app) paths(args []string) []string {
	if paths := slices.Concat(args, a.flags.files); len(paths) > 0 {
		return paths
	}
	return []string{"."}
}

// onePath reports a call that names several.
func (a *app) onePath(args []string) (string, bool) {
	paths := a.paths(args)
	if len(paths) > 1 {
		a.add(usage("%s takes one path, not %d", a.doc.Command, len(paths)).WithFix("run it once for each, or list them in a kustomization"))
	}
	return paths[0], len(paths) == 1
}

func (a *app) renderOptions(path string, notResources ...string) render.Options {
	return render.Options{
		Path: path, Stdin: a.stdin, Set: a.flags.setterValues(), SettersFile: a.flags.settersFile,
		NotResources: slices.DeleteFunc(append(notResources, a.flags.serverConfig), func(path string) bool { return path == "" }),
	}
}

func (a *app) load(path string) *render.Result {
	source := render.Run(a.renderOptions(path))
	a.remember(path, source)
	return source
}

// remember keeps what printers and reports need to know of a source.
func (a *app) remember(path string, source *render.Result) {
	maps.Copy(a.results.Sources, source.Sources)
	a.doc.Secrets.Merge(source.Secrets)
	if len(a.flags.reports) == 0 {
		return
	}
	if a.doc.Root == "" {
		a.doc.Root = revision.Root(path)
	}
	set := kcc.NewSet(source.Objects)
	if clusters := set.OfKind(kcc.KindCluster); len(clusters) == 1 {
		cluster := clusters[0]
		a.doc.Cluster = report.Cluster{Name: kcc.CloudName(cluster).Text(), Project: set.Project(cluster), Location: cluster.At("spec.location").Text()}
	}
}

// checkOptions gathers what the flags put at a check's disposal.
func (a *app) checkOptions(ctx context.Context, googleByDefault api.Mode) (check.Options, error) {
	options := check.Options{Ignore: a.flags.ignore, Now: time.Now()}
	if a.flags.serverConfig != "" {
		var err error
		if options.ServerConfig, err = facts.LoadServerConfig(a.flags.serverConfig); err != nil {
			return options, err
		}
	}
	err := a.connectGoogle(ctx, googleByDefault)
	options.Google, options.NoGoogle = a.google, a.noGoogle
	return options, err
}

// connectGoogle leaves a.google nil, with the reason, where Google is not to be called.
func (a *app) connectGoogle(ctx context.Context, byDefault api.Mode) error {
	if a.google != nil {
		return nil
	}
	mode := api.Mode(a.flags.gcp)
	if mode == "" {
		mode = byDefault
	}
	client, err := api.New(context.WithoutCancel(ctx), mode)
	switch {
	case err == nil:
		a.google = client
	case errors.Is(err, api.ErrOff):
		a.noGoogle = "Google's APIs are not called (--gcp=off)"
	case mode == api.Auto:
		a.noGoogle = err.Error()
	default:
		return noCredentials(err.Error())
	}
	return nil
}

// needGoogle connects for a command that cannot work without it.
func (a *app) needGoogle(ctx context.Context, purpose string) error {
	if err := a.connectGoogle(ctx, api.Auto); err != nil || a.google != nil {
		return err
	}
	return noCredentials(purpose + " needs Google's APIs: " + a.noGoogle)
}

func noCredentials(message string) finding.Finding {
	return finding.Errorf(rule.GoogleCredentials, "%s", message).
		WithFix("run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS or GOOGLE_OAUTH_ACCESS_TOKEN; --gcp must not be off")
}
