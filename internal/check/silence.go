package check

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/source/render"
	"github.com/kfgke/kfgke/internal/suggest"
)

var (
	ignoreComment = regexp.MustCompile(`(^\s*|\s)#.*?\bkfgke:\s*ignore[ =:]+([\w-]+(?:\s*,\s*[\w-]+)*)`)
	commaAndSpace = regexp.MustCompile(`\s*,\s*`)
)

// Silence drops the findings that a flag or a comment names, and lists them as skipped.
func Silence(log finding.Log, source *render.Result, ignore []string) finding.Log {
	kept := finding.Log{Skipped: log.Skipped}
	comments := ignoreComments(source.Sources, &kept)
	for _, found := range log.Findings {
		asked := slices.Contains(ignore, found.Rule.String()) || slices.Contains(comments[found.Pos], found.Rule.String())
		if !asked {
			kept.Add(found)
			continue
		}
		// An error in reading kept objects out, and the rest alone must not be applied.
		readingFailed := source.Incomplete && found.Severity == finding.Error && slices.ContainsFunc(source.Findings, func(other finding.Finding) bool {
			return other.Rule == found.Rule && other.Pos == found.Pos
		})
		if found.Rule.Entry().Firm || readingFailed {
			kept.Add(found.WithDetail("This finding cannot be ignored."))
		} else {
			kept.Skip(found.Rule.String(), "ignored at %s", found.Pos)
		}
	}
	return kept
}

// ignoreComments maps each line to the rules silenced there. A comment on a line of its own
// speaks for the next line, since a setter's comment must stand alone.
func ignoreComments(sources map[string][]byte, log *finding.Log) map[finding.Pos][]string {
	silenced := map[finding.Pos][]string{}
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		if !bytes.Contains(sources[file], []byte("kfgke:")) {
			continue
		}
		for i, line := range strings.Split(string(sources[file]), "\n") {
			match := ignoreComment.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			written := finding.Pos{File: file, Line: i + 1}
			target := written
			if strings.HasPrefix(strings.TrimSpace(line), "#") {
				target.Line++
			}
			for _, name := range commaAndSpace.Split(strings.ToLower(match[2]), -1) {
				silenced[target] = append(silenced[target], name)
				if _, known := rule.Named(name); !known {
					log.Add(UnknownRule(name).WithSeverity(finding.Warning).At(written))
				}
			}
		}
	}
	return silenced
}

// UnknownRule is the finding for a rule name that does not exist.
func UnknownRule(name string) finding.Finding {
	return finding.Errorf(rule.UnknownRule, "there is no rule %q", name).
		WithFix("%s", suggest.Or(name, rule.Texts(), "`kfgke explain` lists the rules"))
}
