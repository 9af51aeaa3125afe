package k8s_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kfgke/kfgke/internal/driver/k8s"
	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/test/kit"
)

func TestEachKindIsReadyAsItsStatusHasIt(t *testing.T) {
	const two = "observedGeneration: 2, readyReplicas: 2, availableReplicas: 2"
	for _, c := range []struct {
		kind, fields string
		want         engine.Phase
	}{
		{"v1 ConfigMap", "", engine.Ready},
		{"apps/v1 Deployment", "spec: {replicas: 2}, status: {replicas: 2, updatedReplicas: 2, " + two + "}", engine.Ready},
		{"apps/v1 Deployment", "spec: {replicas: 2}, status: {replicas: 4, updatedReplicas: 2, " + two + "}", engine.Pending},
		{"apps/v1 StatefulSet", "spec: {replicas: 2}, status: {" + two + "}", engine.Pending},
		{"apps/v1 StatefulSet", "spec: {replicas: 2, updateStrategy: {type: OnDelete}}, status: {" + two + "}", engine.Ready},
		{"apps/v1 StatefulSet", "spec: {replicas: 2, updateStrategy: {rollingUpdate: {partition: 1}}}, " +
			"status: {updatedReplicas: 1, " + two + "}", engine.Ready},
		{"batch/v1 Job", "", engine.Pending},
		{"batch/v1 Job", "status: {conditions: [{type: Failed, status: 'True'}]}", engine.Failing},
		{"v1 Pod", "status: {phase: Failed}", engine.Failing},
		{"kubeflow.org/v1 TFJob", "status: {conditions: [{type: Failed, status: 'True'}]}", engine.Failing},
		{"example.com/v1 Widget", "status: {conditions: [{type: Ready, status: 'False'}]}", engine.Pending},
	} {
		if got := observe(t, c.kind, c.fields); got.Phase != c.want || !got.Current() {
			t.Errorf("%s %s: got %+v, want the phase %d", c.kind, c.fields, got, c.want)
		}
	}
}

func TestAReadyOfAnOlderGenerationIsNotCurrent(t *testing.T) {
	const stale = "status: {conditions: [{type: Ready, status: 'True', observedGeneration: 1}]}"
	if got := observe(t, "example.com/v1 Widget", stale); got.Current() {
		t.Errorf("got %+v", got)
	}
}

func observe(t *testing.T, kind, fields string) engine.Observation {
	apiVersion, kind, _ := strings.Cut(kind, " ")
	text := fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: x, generation: 2}, %s}", apiVersion, kind, fields)
	var live kube.Object
	kit.Must(t, kit.Objects(t, text)[0].Root().Decode(&live))
	return k8s.Driver{}.Observe(&live)
}
