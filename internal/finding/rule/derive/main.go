// Command derive writes a constant for each rule of the catalogue. `go generate` runs it in internal/finding/rule.
package main

import (
	"fmt"
	"go/format"
	"log"
	"os"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const template = `// Code generated from rules.yaml by "make generate". DO NOT EDIT.

package rule

// The rules, in the order of the catalogue.
const (
	_ Name = iota
%s)

var texts = [...]string{
%s}
`

var initialisms = strings.Fields("api cpu crd gke gpu iam id ip ssd yaml")

func main() {
	if err := derive(); err != nil {
		log.Fatal(err)
	}
}

func derive() error {
	data, err := os.ReadFile("rules.yaml")
	if err != nil {
		return err
	}
	var topics []struct{ Rules []struct{ Name string } }
	if err := yaml.Unmarshal(data, &topics); err != nil {
		return err
	}
	var constants, texts strings.Builder
	for _, topic := range topics {
		for _, entry := range topic.Rules {
			fmt.Fprintf(&constants, "%s\n", goName(entry.Name))
			fmt.Fprintf(&texts, "%s: %q,\n", goName(entry.Name), entry.Name)
		}
	}
	source, err := format.Source(fmt.Appendf(nil, template, &constants, &texts))
	if err != nil {
		return err
	}
	return os.WriteFile("names.go", source, 0o644)
}

func goName(name string) string {
	words := strings.Split(name, "-")
	for i, word := range words {
		if slices.Contains(initialisms, word) {
			words[i] = strings.ToUpper(word)
		} else {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
