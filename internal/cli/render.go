package cli

import (
	"context"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"github.com/kfgke/kfgke/internal/check"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/source/outdir"
	"github.com/kfgke/kfgke/internal/source/render"
)

func (a *app) renderCommand() *cobra.Command {
	var outDir string
	command := &cobra.Command{
		Use:     "render [PATH]",
		Aliases: []string{"build"},
		Short:   "Print the final objects",
		Long:    "Apply kpt setters and kustomize in memory, and print the objects. PATH is a kfgke folder, kustomization, kpt package, folder, file or -.",
		Example: `  kfgke render kubeflow
  kfgke render kubeflow --out-dir rendered`,
		Run: a.action(func(_ context.Context, args []string) int {
			a.ownsStdout = true
			path, ok := a.onePath(args)
			if !ok {
				return exitRefused
			}
			return a.runRender(path, outDir)
		}),
	}
	command.Flags().StringVar(&outDir, "out-dir", "", "write one file for each object into this `folder`")
	return command
}

func (a *app) runRender(path, outDir string) int {
	source := render.Run(a.renderOptions(path, outDir))
	a.remember(path, source)
	if a.doc.Add(check.Silence(source.Log, source, a.flags.ignore)); a.failed() {
		return exitRefused
	}
	if len(source.Objects) == 0 {
		return a.refuse(check.Empty(source))
	}
	if outDir != "" {
		written := outdir.Write(outDir, source)
		if a.doc.Add(written.Log); a.failed() {
			return exitRefused
		}
		a.doc.Files = written.Files
		a.closing = func(p *report.Printer) { p.Line("Wrote %s to %s.", finding.Plural(len(written.Files), "file"), outDir) }
		return exitDone
	}
	var docs []*yaml.Node
	for _, o := range source.Objects {
		if a.flags.output == outputJSON {
			a.doc.Manifests = append(a.doc.Manifests, o.Map())
		}
		docs = append(docs, manifest.Plain(o.Node))
	}
	if a.flags.output != outputText {
		return exitDone
	}
	data, err := manifest.Encode(docs...)
	if err == nil {
		_, err = a.stdout.Write(data)
	}
	if err != nil {
		return a.failWith(err)
	}
	return exitDone
}
