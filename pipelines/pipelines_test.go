package pipelines_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/kfgke/kfgke/pipelines"
)

type job struct {
	Environment struct {
		Action string
		OnStop string `yaml:"on_stop"`
	}
	Rules  []struct{ When string }
	Script []string
}

func jobs(t *testing.T) map[string]job {
	var header yaml.Node
	var all map[string]job
	decoder := yaml.NewDecoder(bytes.NewReader(pipelines.GitLab))
	for _, document := range []any{&header, &all} {
		if err := decoder.Decode(document); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

func TestOnlyAPersonStartsTheDeleteJob(t *testing.T) {
	var deleting []string
	for name, job := range jobs(t) {
		if job.Environment.OnStop != "" || job.Environment.Action == "stop" {
			t.Errorf("%s is, or names, a stop job, which GitLab runs by itself", name)
		}
		if !strings.Contains(strings.Join(job.Script, "\n"), "kfgke delete") {
			continue
		}
		deleting = append(deleting, name)
		for _, rule := range job.Rules {
			if rule.When != "manual" && rule.When != "never" {
				t.Errorf("%s has a rule that starts it unasked", name)
			}
		}
	}
	if !slices.Equal(deleting, []string{"$[[ inputs.prefix ]]-delete"}) {
		t.Errorf("the jobs that delete are %q", deleting)
	}
}
