// Package fix makes the edits that findings carry, and keeps the rest of each file as it is.
package fix

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/moby/sys/atomicwriter"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/source/render"
)

// Fixed is one line that Apply changed. After is empty for a removed line. Neither holds a secret.
type Fixed struct {
	finding.Pos
	Rule   rule.Name `json:"rule"`
	Before string    `json:"before"`
	After  string    `json:"after"`
}

// Apply makes the edits that the findings carry. Each file is replaced whole or not at all.
func Apply(findings []finding.Finding) ([]Fixed, error) {
	byFile := map[string][]finding.Finding{}
	for _, found := range findings {
		if found.Edit != nil && found.File != render.StdinName {
			byFile[found.File] = append(byFile[found.File], found)
		}
	}
	var all []Fixed
	for _, file := range slices.Sorted(maps.Keys(byFile)) {
		fixed, err := fixFile(file, byFile[file])
		if err != nil {
			return all, finding.Errorf(rule.FileUnwritable, "%s was left as it is: %v", file, err).At(finding.Pos{File: file}).
				WithFix("make room on the disk or make the file writable, then run again")
		}
		all = append(all, fixed...)
	}
	return all, nil
}

func fixFile(file string, findings []finding.Finding) ([]Fixed, error) {
	// The link stays a link.
	path, err := filepath.EvalSymlinks(file)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	before, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	after, fixed := edit(before, findings)
	if len(fixed) == 0 {
		return nil, nil
	}
	if _, err := manifest.Parse(file, after, &finding.Log{}); err != nil {
		return nil, fmt.Errorf("the edits would break its YAML: %w", err)
	}
	return fixed, atomicwriter.WriteFile(path, after, info.Mode().Perm())
}

// edit works from the end of the file, so that earlier positions stay true.
func edit(data []byte, findings []finding.Finding) ([]byte, []Fixed) {
	slices.SortStableFunc(findings, func(a, b finding.Finding) int {
		return cmp.Or(cmp.Compare(b.Edit.Line, a.Edit.Line), cmp.Compare(b.Edit.Column, a.Edit.Column))
	})
	findings = slices.CompactFunc(findings, func(a, b finding.Finding) bool {
		return a.Edit.Line == b.Edit.Line && a.Edit.Column == b.Edit.Column
	})
	text := bytes.TrimPrefix(data, []byte("\uFEFF"))
	lines := strings.SplitAfter(string(text), "\n")
	original := manifest.LinesOf(data)
	var fixed []Fixed
	for _, found := range findings {
		if found.Edit.Line < 1 || found.Edit.Line > len(lines) {
			continue
		}
		before := lines[found.Edit.Line-1]
		after, ok := editLine(before, *found.Edit)
		if !ok {
			continue
		}
		lines[found.Edit.Line-1] = after
		secret := original.IsSecret(found.Edit.Line) || manifest.IsSecretKey(strings.Trim(found.Edit.New, `"'`))
		fixed = append(fixed, Fixed{
			Pos: finding.Pos{File: found.File, Line: found.Edit.Line}, Rule: found.Rule,
			Before: shown(before, secret), After: shown(after, secret),
		})
	}
	slices.Reverse(fixed)
	return slices.Concat(data[:len(data)-len(text)], []byte(strings.Join(lines, ""))), fixed
}

func shown(line string, secret bool) string {
	if line = strings.TrimSpace(line); secret {
		return manifest.HideLine(line)
	}
	return manifest.HideCredentials(line)
}

// editLine refuses a line that does not hold the expected token at its column.
func editLine(line string, edit finding.Edit) (string, bool) {
	characters := []rune(line)
	if !utf8.ValidString(line) || edit.Column < 1 || edit.Column > len(characters) {
		return "", false
	}
	head := string(characters[:edit.Column-1])
	tail, matches := strings.CutPrefix(line[len(head):], edit.Old)
	if !edit.RemoveLine {
		return head + edit.New + tail, matches && edit.New != edit.Old
	}
	// The first key of a list item also holds the item's dash.
	return "", matches && !strings.HasPrefix(strings.TrimSpace(head), "-")
}
