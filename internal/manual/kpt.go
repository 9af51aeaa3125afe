package manual

import (
	"bytes"
	"fmt"

	"go.yaml.in/yaml/v3"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/source/config"
	"github.com/kfgke/kfgke/internal/source/generate"
)

// kptConfig holds the package's first values. Its project becomes a placeholder, which check names until it is set.
const kptConfig = `apiVersion: kfgke.dev/v1
kind: KubeflowCluster
metadata: {name: kubeflow}
spec:
  project: your-project-id
  location: us-central1-a
  nodePools:
    - {name: system, machineType: e2-standard-8, initialNodes: 2, minNodes: 2, maxNodes: 8}
    - {name: gpu, provisioning: spot, gpu: {type: nvidia-l4, count: 1}, minNodes: 0, maxNodes: 4}
`

func kptPackage() (map[string][]byte, error) {
	var log finding.Log
	parsed := config.Parse(config.FileName, []byte(kptConfig), &log)
	if parsed == nil {
		return nil, fmt.Errorf("the kpt package's config: %v", log.Findings)
	}
	files := map[string][]byte{}
	for _, file := range generate.Build(parsed).Package() {
		if file.Name == "Kptfile" {
			validator := manifest.Mapping()
			manifest.Set(validator, manifest.String("kfgke fn"), "exec")
			manifest.Set(file.Docs[0], &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{validator}}, "pipeline", "validators")
		}
		data, err := manifest.Encode(file.Docs...)
		if err != nil {
			return nil, err
		}
		files["kpt/"+file.Name] = bytes.ReplaceAll(data, []byte("your-project-id"), []byte("PROJECT_ID"))
	}
	return files, nil
}
