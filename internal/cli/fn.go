package cli

import (
	"bytes"
	"context"

	"github.com/spf13/cobra"

	"github.com/kfgke/kfgke/internal/check"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/source/render"
)

func (a *app) fnCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "fn",
		Short: "Run check as a KRM function, for kpt",
		Long: `Read a ResourceList on stdin, and write it back unchanged with the findings as its results.
A ConfigMap as the functionConfig may set "ignore" (rules, separated by commas) and "strict".`,
		Example: `  kpt fn eval --exec "kfgke fn"`,
		Args:    cobra.NoArgs,
		Run: a.action(func(ctx context.Context, _ []string) int {
			a.ownsStdout, a.flags.output = true, outputText
			if _, isTerminal := terminal(a.stdin); isTerminal {
				return a.refuse(usage("fn reads a ResourceList on stdin").WithFix("let kpt run it, or use `kfgke check`"))
			}
			options, err := a.checkOptions(ctx, api.Off)
			if err != nil {
				return a.failWith(err)
			}
			input, err := manifest.Read(render.StdinName, a.stdin)
			if err != nil {
				return a.failWith(err)
			}
			log, passed, err := check.Function(ctx, bytes.NewReader(input), a.stdout, options)
			if a.doc.Add(log); err != nil {
				return a.failWith(err)
			}
			if !passed {
				return exitRefused
			}
			return exitDone
		}),
	}
}
