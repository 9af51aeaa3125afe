package manual_test

import (
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kfgke/kfgke/internal/cli"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manual"
	"github.com/kfgke/kfgke/test/kit"
)

func TestDerivedFilesAreCurrent(t *testing.T) {
	files, err := manual.Files()
	kit.Must(t, err)
	for name, data := range files {
		if kit.Read(t, kit.Root(name)) != string(data) {
			t.Errorf("%s is out of date: run make generate", name)
		}
	}
	packaged, _ := filepath.Glob(kit.Root("kpt", "*.yaml"))
	for _, file := range packaged {
		if files["kpt/"+filepath.Base(file)] == nil {
			t.Errorf("%s is no longer generated", file)
		}
	}
}

func sources(patterns ...string) (files []string) {
	for _, pattern := range patterns {
		matches, _ := filepath.Glob(kit.Root("internal", "*", pattern))
		files = append(files, matches...)
	}
	return slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") })
}

func TestTheCatalogueHoldsExactlyTheRulesInUse(t *testing.T) {
	call := regexp.MustCompile(`(?:(?:[^t]\.Errorf|Warnf|Infof)\(|(?:Findingf|finding\.New)\((?:[\w.]+|errorIf\([^"]*\)), |\brule: )"?([a-z][a-z0-9-]*[a-z0-9])(?:",|[\n,}])`)
	var all strings.Builder
	for _, file := range sources("*.go", "data/*.yaml") {
		text := kit.Read(t, file)
		all.WriteString(text)
		for _, match := range call.FindAllStringSubmatch(text, -1) {
			isLiteral := strings.HasSuffix(match[0], `",`) || strings.HasSuffix(file, ".yaml")
			if _, known := rule.Find(match[1]); !known && isLiteral {
				t.Errorf("%s uses the rule %s, which is not in the catalogue", filepath.Base(file), match[1])
			}
		}
	}
	names := rule.Names()
	for i, name := range names {
		if rule, _ := rule.Find(name); !strings.Contains(all.String(), name) || slices.Index(names, name) != i || rule.Reason == "" || rule.Fix == "" || rule.Source == "" {
			t.Errorf("the rule %s is unused, repeated or incomplete", name)
		}
	}
}

// The order is the one that docs/architecture.md states.
func TestPackagesImportOneWay(t *testing.T) {
	level := map[string]int{}
	for i, row := range regexp.MustCompile(`(?m)^\| \d+ \|([^|]*)`).FindAllStringSubmatch(kit.Read(t, kit.Root("docs", "architecture.md")), -1) {
		for _, name := range regexp.MustCompile(`\w+`).FindAllString(row[1], -1) {
			level[name] = i + 1
		}
	}
	for _, file := range sources("*.go") {
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ImportsOnly)
		kit.Must(t, err)
		own := parsed.Name.Name
		for _, spec := range parsed.Imports {
			path := strings.Trim(spec.Path.Value, `"`)
			other, isInternal := strings.CutPrefix(path, "github.com/kfgke/kfgke/internal/")
			if isInternal && (level[other] == 0 || level[other] >= level[own]) || strings.Contains(path, "kfgke/test/") || path == "os/exec" {
				t.Errorf("%s (level %d) imports %s (level %d)", own, level[own], path, level[other])
			}
		}
	}
}

func TestLinksInTheManualLeadSomewhere(t *testing.T) {
	pages, _ := filepath.Glob(kit.Root("docs", "*.md"))
	for _, page := range append(pages, kit.Root("README.md")) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)[)#]`).FindAllStringSubmatch(kit.Read(t, page), -1) {
			if found, _ := filepath.Glob(filepath.Join(filepath.Dir(page), link[1])); found == nil {
				t.Errorf("%s links to %s", filepath.Base(page), link[1])
			}
		}
	}
}

func TestTheExamplesInTheHelpParse(t *testing.T) {
	for _, command := range append(cli.Commands().Commands(), cli.Commands()) {
		for line := range strings.Lines(command.Example) {
			call, _, _ := strings.Cut(line, ">")
			if words := strings.Fields(call); words[0] == "kfgke" {
				found, args, err := cli.Commands().Find(words[1:])
				kit.Must(t, err)
				kit.Must(t, found.ParseFlags(args))
				kit.Must(t, found.ValidateArgs(found.Flags().Args()))
			}
		}
	}
}
