package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kfgke/kfgke/internal/check"
	"github.com/kfgke/kfgke/internal/config"
	"github.com/kfgke/kfgke/internal/explain"
	"github.com/kfgke/kfgke/internal/report"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "explain [RULE]",
		Short:   "Give a rule's reason, source and fix, or list the rules",
		Example: `  kfgke explain ref-name-is-email`,
		Args:    cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return explain.Names(), cobra.ShellCompDirectiveNoFileComp
		},
		Run: a.action(func(_ context.Context, args []string) int {
			if len(args) == 0 {
				return a.listRules()
			}
			rule, known := explain.Find(strings.ToLower(strings.Trim(args[0], "[]")))
			if !known {
				return a.refuse(check.UnknownRule(args[0]))
			}
			a.doc.Rules = []explain.Rule{rule}
			silence := "--ignore " + rule.Name + ", or the comment `# kfgke:ignore " + rule.Name + "` on or above the line"
			if rule.Firm {
				silence = "it cannot be silenced"
			}
			a.closing = func(p *report.Printer) {
				p.Table([][]string{{"Rule:", rule.Name}, {"Reason:", rule.Reason}, {"Fix:", rule.Fix}, {"Source:", rule.Source}, {"Silence:", silence}})
			}
			return exitDone
		}),
	}
}

func (a *app) listRules() int {
	for _, topic := range explain.Topics() {
		a.doc.Rules = append(a.doc.Rules, topic.Rules...)
	}
	a.closing = func(p *report.Printer) {
		var rows [][]string
		for _, rule := range a.doc.Rules {
			rows = append(rows, []string{rule.Name, rule.Reason})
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
