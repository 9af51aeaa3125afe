package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kfgke/kfgke/internal/check"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/source/config"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain [RULE]",
		Short:   "Give a rule's reason, source and fix, or list the rules",
		Example: `  kfgke explain ref-name-is-email`,
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return rule.Texts(), cobra.ShellCompDirectiveNoFileComp
		},
		Run: a.action(func(_ context.Context, args []string) int {
			if len(args) == 0 {
				return a.listRules()
			}
			name, known := rule.Named(strings.ToLower(strings.Trim(args[0], "[]")))
			if !known {
				return a.refuse(check.UnknownRule(args[0]))
			}
			entry := name.Entry()
			a.doc.Rules = []rule.Entry{entry}
			silence := "--ignore " + entry.Name.String() + ", or the comment `# kfgke:ignore " + entry.Name.String() + "` on or above the line"
			if entry.Firm {
				silence = "it cannot be silenced"
			}
			a.closing = func(p *report.Printer) {
				p.Table([][]string{{"Rule:", entry.Name.String()}, {"Reason:", entry.Reason}, {"Fix:", entry.Fix}, {"Source:", entry.Source}, {"Silence:", silence}})
			}
			return exitDone
		}),
	}
}

func (a *app) listRules() int {
	for _, topic := range rule.Topics() {
		a.doc.Rules = append(a.doc.Rules, topic.Rules...)
	}
	a.closing = func(p *report.Printer) {
		var rows [][]string
		for _, entry := range a.doc.Rules {
			rows = append(rows, []string{entry.Name.String(), entry.Reason})
		}
		p.Table(rows)
	}
	return exitDone
}

func (a *app) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema of kfgke.yaml",
		Example: `  kfgke schema > kubeflow/.kfgke.schema.json`,
		Args:    cobra.NoArgs,
		Run: a.action(func(context.Context, []string) int {
			a.ownsStdout, a.flags.output = true, outputText
			if _, err := a.stdout.Write(config.JSONSchema); err != nil {
				return a.failWith(err)
			}
			return exitDone
		}),
	}
}
