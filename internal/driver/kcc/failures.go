package kcc

import (
	_ "embed"
	"regexp"
	"strings"
	"sync"

	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/table"
)

// Failure is one entry of the catalogue; data/failures.yaml explains the fields.
type Failure struct {
	Match, Fix string
	Rule       rule.Name
	Edit       bool
	Fields     []string
}

//go:embed data/failures.yaml
var failuresFile []byte

// Failures is the catalogue. Its last entry matches anything.
var Failures = table.YAML[[]Failure](failuresFile)

var failurePatterns = sync.OnceValue(func() []*regexp.Regexp {
	var patterns []*regexp.Regexp
	for _, failure := range Failures() {
		patterns = append(patterns, regexp.MustCompile("(?is)"+failure.Match))
	}
	return patterns
})

// Classify finds the entry for a condition or Event.
func Classify(reason, message string) Failure {
	for i, pattern := range failurePatterns() {
		if pattern.MatchString(reason + ": " + message) {
			return Failures()[i]
		}
	}
	return Failure{}
}

var (
	// After these the resource may exist in a broken state, which the next reconcile takes for up to date.
	errorState   = regexp.MustCompile(`(?i)created in the error state`)
	failedCreate = regexp.MustCompile(`(?i)error waiting for creating|not all instances running`)

	dependency     = regexp.MustCompile(`(?:reference )?(\w+) ([^/\s]*)/(\S+) (?:is|was) not (?:found|ready)`)
	immutableField = regexp.MustCompile(`Field Name: ([\w.]+)`)
	wrapping       = regexp.MustCompile(`^(Update|Delete) call failed: (error applying desired state: |` +
		`error fetching live state: |error reading underlying resource: |error calculating diff: |` +
		`error deleting resource: |summary: )*`)
	// Terraform's diagnostics, as Go prints a list of structs.
	rawDiagnostic = regexp.MustCompile(`(?s)\[\{\d (.*?)\s*\[\]\}\]`)
)

// blame finds the field that a failure is about.
func (f Failure) blame(source *manifest.Object, message string) manifest.Field {
	// The controller writes spec.nodeConfig.spot as nodeConfig.0.Spot.
	if named := immutableField.FindStringSubmatch(message); named != nil {
		field := source.At("spec")
		for step := range strings.SplitSeq(named[1], ".") {
			if items := field.Items(); len(items) > 0 {
				field = items[0]
			} else if step != "" {
				field = field.Key(strings.ToLower(step[:1]) + step[1:]).Or(field)
			}
		}
		return field
	}
	for _, pattern := range f.Fields {
		if path, fromRoot := strings.CutPrefix(pattern, "/"); fromRoot {
			return source.At(path)
		} else if found := source.At("spec").Find(pattern); found != nil {
			return found[0]
		}
	}
	return source.Root()
}

// ownWords drops the layers that Config Connector wraps around a message, and bounds it.
func ownWords(message string) string {
	const longest = 1500
	message = rawDiagnostic.ReplaceAllString(wrapping.ReplaceAllString(message, ""), "$1")
	words := []rune(strings.Join(strings.Fields(message), " "))
	if len(words) > longest {
		return string(words[:longest]) + "…"
	}
	return string(words)
}
