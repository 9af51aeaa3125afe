package report

import (
	"slices"
	"strings"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
)

// misread are the faults after which a file's structure says nothing of what a line holds.
var misread = []rule.Name{
	rule.YAMLSyntax, rule.HelmTemplate, rule.DuplicateKey, rule.NotAnObject, rule.MissingAPIVersion, rule.LimitExceeded,
}

// sourceLine returns the line at fault, unless it could hold a secret.
func (p *Printer) sourceLine(found finding.Finding) string {
	if p.lastLines == nil || p.lastFile != found.File {
		p.lastFile, p.lastLines = found.File, manifest.LinesOf(p.Sources[found.File])
	}
	lines := p.lastLines
	if found.Line < 1 || found.Line > len(lines.Text) || strings.HasPrefix(found.Object, "Secret/") ||
		slices.ContainsFunc(strings.Split(found.Field, "."), manifest.IsSecretKey) ||
		slices.Contains(misread, found.Rule) && lines.MentionSecret() || lines.IsSecret(found.Line) {
		return ""
	}
	return p.Secrets.Hide(Redact(lines.Text[found.Line-1]))
}
