package rule_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/test/kit"
)

func TestEachConstantHasItsOwnWholeEntry(t *testing.T) {
	if len(rule.Entries()) != len(rule.Texts()) {
		t.Fatal("names.go is out of date: run make generate")
	}
	for _, text := range rule.Texts() {
		name, known := rule.Named(text)
		entry := name.Entry()
		if !known || entry.Name != name || entry.Reason == "" || entry.Fix == "" || entry.Source == "" {
			t.Errorf("the rule %s has the entry %+v", text, entry)
		}
	}
}

func TestAnUnknownNameIsRefused(t *testing.T) {
	for _, text := range []string{"", "Usage", "no-such-rule"} {
		if err := new(rule.Name).UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%q was taken for a rule", text)
		}
	}
}

func TestEveryRuleIsUsed(t *testing.T) {
	mention := regexp.MustCompile(`\brule(?:\.|: "?)([\w-]+)`)
	simplify := func(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "")) }
	used := map[string]bool{}
	for _, file := range kit.Sources(t, ".go", ".yaml") {
		for _, match := range mention.FindAllStringSubmatch(kit.Read(t, kit.Root(file)), -1) {
			used[simplify(match[1])] = true
		}
	}
	for _, text := range rule.Texts() {
		if !used[simplify(text)] {
			t.Errorf("nothing reports the rule %s", text)
		}
	}
}
