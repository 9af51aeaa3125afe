package manual_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kfgke/kfgke/internal/cli"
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
