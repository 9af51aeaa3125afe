package engine_test

import (
	"strings"
	"testing"
	"time"

	"github.com/kfgke/kfgke/internal/driver/k8s"
	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/test/kit"
)

const everyOrder = `
{apiVersion: example.com/v1, kind: Widget, metadata: {name: w, namespace: team}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: team}
spec: {template: {spec: {serviceAccountName: runner}}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: runner, namespace: team}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: team}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets}
spec: {group: example.com, names: {kind: Widget}}
`

func TestAnObjectNeedsWhatHoldsItAndWhatItUses(t *testing.T) {
	want := map[string]string{"w": "team widgets", "web": "team runner", "runner": "team"}
	for _, node := range (engine.Drivers{k8s.Driver{}}).Order(kit.Objects(t, everyOrder)).Nodes {
		var needs []string
		for _, need := range node.Needs {
			needs = append(needs, need.Name)
		}
		if strings.Join(needs, " ") != want[node.Name] {
			t.Errorf("%s needs %q, want %q", node.Name, needs, want[node.Name])
		}
	}
}

func TestNeedsNeverFormACycle(t *testing.T) {
	o := kit.Objects(t, everyOrder)
	graph := engine.NewGraph(o)
	if !graph.Need(o[0], o[1]) || !graph.Need(o[1], o[2]) {
		t.Error("a chain is refused")
	}
	if graph.Need(o[2], o[0]) || graph.Need(o[2], o[2]) || graph.Node(o[2].ID).Needs != nil {
		t.Error("a cycle is taken")
	}
}

func TestOnlyAnUnwokenReadyIsOlderThanItsParent(t *testing.T) {
	earlier, parent := kit.Today.Add(-time.Second), &engine.Observation{Created: kit.Today}
	for child, want := range map[*engine.Observation]bool{
		{Phase: engine.Ready, ReadySince: earlier}:                   true,
		{Phase: engine.Ready, ReadySince: earlier, Woken: earlier}:   true,
		{Phase: engine.Ready, ReadySince: earlier, Woken: kit.Today}: false,
		{Phase: engine.Ready, ReadySince: kit.Today}:                 false,
		{Phase: engine.Failing, ReadySince: earlier}:                 false,
		{Phase: engine.Ready}:                                        false,
	} {
		if child.OlderThan(parent) != want {
			t.Errorf("%+v: want %v", child, want)
		}
	}
}
