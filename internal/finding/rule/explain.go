// Package rule is the catalogue of rules: why each exists, where that is known from, and the fix.
package rule

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/kfgke/kfgke/internal/table"
)

// Rule describes the findings of one name.
type Rule struct {
	Name   string `yaml:"name" json:"rule"`
	Reason string `yaml:"why" json:"reason"`
	Fix    string `yaml:"fix" json:"fix"`
	// Source defaults to the topic's.
	Source string `yaml:"source" json:"source"`
	// Firm rules cannot be silenced: going on would lose something or give a false green.
	Firm bool `yaml:"firm" json:"firm"`
}

// Topic is a group of rules.
type Topic struct {
	Title  string `yaml:"title"`
	Source string `yaml:"source"`
	Firm   bool   `yaml:"firm"`
	Rules  []Rule `yaml:"rules"`
}

//go:embed rules.yaml
var data []byte

// Topics returns the catalogue in the order of the manual.
var Topics = sync.OnceValue(func() []Topic {
	topics := table.YAML[[]Topic](data)()
	for _, topic := range topics {
		for i := range topic.Rules {
			rule := &topic.Rules[i]
			rule.Firm = rule.Firm || topic.Firm
			if rule.Source == "" {
				rule.Source = topic.Source
			}
		}
	}
	return topics
})

// Find looks a rule up by name.
func Find(name string) (Rule, bool) {
	for _, topic := range Topics() {
		if i := slices.IndexFunc(topic.Rules, func(rule Rule) bool { return rule.Name == name }); i >= 0 {
			return topic.Rules[i], true
		}
	}
	return Rule{}, false
}

// Names lists every rule.
func Names() []string {
	var names []string
	for _, topic := range Topics() {
		for _, rule := range topic.Rules {
			names = append(names, rule.Name)
		}
	}
	return names
}
