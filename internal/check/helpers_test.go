package check_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/kfgke/kfgke/internal/check"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/source/render"
	"github.com/kfgke/kfgke/test/kit"
)

const cluster = `apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerCluster
metadata:
  name: kubeflow
  namespace: demo-project
  annotations:
    cnrm.cloud.google.com/remove-default-node-pool: "true"
spec:
  location: us-central1-a
  initialNodeCount: 1
  releaseChannel:
    channel: REGULAR
  workloadIdentityConfig:
    workloadPool: demo-project.svc.id.goog
`

const pool = `apiVersion: container.cnrm.cloud.google.com/v1beta1
kind: ContainerNodePool
metadata:
  name: main
  namespace: demo-project
spec:
  location: us-central1-a
  clusterRef:
    name: kubeflow
  initialNodeCount: 1
  autoscaling:
    minNodeCount: 1
    maxNodeCount: 4
  nodeConfig:
    machineType: e2-standard-8
`

const config = `apiVersion: kfgke.dev/v1
kind: KubeflowCluster
metadata:
  name: kubeflow
spec:
  project: demo-project
  location: us-central1-a
  nodePools:
    - name: system
      machineType: e2-standard-8
      minNodes: 1
      maxNodes: 4
`

func checkPath(t testing.TB, path string, ignore ...string) finding.Log {
	return check.Run(t.Context(), render.Run(render.Options{Path: path}), check.Options{Now: kit.Today, Ignore: ignore, NoGoogle: "off"})
}

func checkText(t testing.TB, text string) finding.Log {
	return check.Run(t.Context(), render.Run(render.Options{Path: "-", Stdin: strings.NewReader(text)}), check.Options{Now: kit.Today, NoGoogle: "off"})
}

func oneFile(t testing.TB, text string) string {
	return filepath.Join(kit.Folder(t, map[string]string{"objects.yaml": text}), "objects.yaml")
}

// lineAt returns the line that a finding names.
func lineAt(t testing.TB, found finding.Finding) string {
	t.Helper()
	if found.Line == 0 {
		return ""
	}
	return strings.Split(kit.Read(t, found.File), "\n")[found.Line-1]
}

func wantClean(t testing.TB, log finding.Log) {
	t.Helper()
	if log.Count(finding.Error)+log.Count(finding.Warning) > 0 {
		t.Errorf("want no error or warning, got:%s", kit.Describe(log.Findings))
	}
}
