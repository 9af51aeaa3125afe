package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"sigs.k8s.io/yaml"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/source/render"
	"github.com/kfgke/kfgke/test/kit"
)

func asJSON(t *testing.T, text string) string {
	data, err := yaml.YAMLToJSON([]byte(text))
	kit.Must(t, err)
	return string(data)
}

func verdicts(log finding.Log) (all []string) {
	for _, found := range log.Findings {
		all = append(all, fmt.Sprint(found.Severity, found.Rule, found.Object, found.Field))
	}
	slices.Sort(all)
	return all
}

func TestInputAsPeopleSaveItGivesTheCleanResult(t *testing.T) {
	faulty := pool + "    diskSizeGb: 5\n"
	clean := cluster + "---\n" + faulty
	want := verdicts(checkText(t, clean))
	if len(want) != 1 {
		t.Fatalf("the clean file gives %v", want)
	}
	for name, text := range map[string]string{
		"crlf.yaml":      strings.ReplaceAll(clean, "\n", "\r\n"),
		"bom.yaml":       "\uFEFF" + clean,
		"comments.yaml":  "# é\n---\n---\n# nothing\n---\n" + strings.ReplaceAll(clean, "spec:\n", "spec: # note\n\n") + "---\n...\n",
		"no newline.yml": strings.TrimSpace(clean),
		"anchors.yaml":   cluster + "---\n" + strings.NewReplacer("location: us", "location: &zone us", "    diskSizeGb: 5\n", "    <<: {diskSizeGb: 5}\n").Replace(faulty) + "  nodeLocations: [*zone]\n",
		"flow.yaml":      asJSON(t, cluster) + "\n---\n" + asJSON(t, faulty),
		"liste é.json":   `{"apiVersion": "v1", "kind": "List",` + "\n\t" + `"items": [` + asJSON(t, cluster) + "," + asJSON(t, faulty) + "]}",
		"live.yaml":      strings.Replace(clean, "  name: main\n", "  name: main\n  uid: abc\n  resourceVersion: \"7\"\n  creationTimestamp: 2026-01-01T00:00:00Z\n", 1) + "status: {observedGeneration: 1}\n",
	} {
		t.Run(name, func(t *testing.T) {
			plain := kit.Folder(t, map[string]string{"my földer/" + name: text})
			kustomized := kit.Folder(t, map[string]string{name: text, "kustomization.yaml": "\uFEFFresources:\r\n- " + name + "\r\nlabels:\r\n- pairs: {team: ml}\r\n"})
			link := filepath.Join(t.TempDir(), "link")
			kit.Must(t, os.Symlink(kustomized, link))
			for _, path := range []string{filepath.Join(plain, "my földer", name), filepath.Join(plain, "my földer"), kustomized, link} {
				if log := checkPath(t, path); !slices.Equal(verdicts(log), want) {
					t.Errorf("%s:%s", path, kit.Describe(log.Findings))
				}
			}
		})
	}
}

func TestUnusableInputNamesItsCause(t *testing.T) {
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(cluster)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	laughs := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for name, c := range map[string]struct{ text, rule, says string }{
		"tabs":           {strings.Replace(cluster, "  location", "\tlocation", 1), "yaml-syntax", "tab"},
		"fence":          {"```yaml\n" + cluster + "```\n", "yaml-syntax", "Markdown"},
		"no-break space": {strings.Replace(cluster, "location: ", "location:\u00a0", 1), "yaml-syntax", "no-break"},
		"utf-16":         {wide, "file-encoding", "UTF-16"},
		"helm":           {strings.Replace(cluster, "spec:\n", "{{- if .Values.on }}\nspec:\n", 1), "helm-template", "Helm"},
		"empty":          {"# nothing\n", "empty-source", "no object"},
		"aliases":        {cluster + laughs, "limit-exceeded", "alias"},
		"nesting":        {cluster + "x: " + strings.Repeat("[", manifest.MaxNesting+1) + strings.Repeat("]", manifest.MaxNesting+1), "limit-exceeded", "nest"},
		"too many":       {strings.Repeat("{apiVersion: v1, kind: A, metadata: {name: a}}\n---\n", manifest.MaxObjects+1), "limit-exceeded", "10000"},
		"twice":          {cluster + "---\n" + cluster, "duplicate-object", "also declared"},
		"no api":         {cluster[strings.Index(cluster, "kind"):], "missing-api-version", "container.cnrm"},
	} {
		t.Run(name, func(t *testing.T) {
			found := kit.Find(t, checkPath(t, oneFile(t, c.text)).Findings, c.rule)
			if found.Severity != finding.Error || found.File == "" || !strings.Contains(found.Message+found.Fix, c.says) {
				t.Errorf("got %+v", found)
			}
		})
	}
}

func TestKustomizationsThatCannotBeFollowed(t *testing.T) {
	deep := map[string]string{}
	for depth := range render.MaxDepth + 2 {
		deep[strings.Repeat("d/", depth)+"kustomization.yaml"] = "resources: [d]\n"
	}
	for rule, files := range map[string]map[string]string{
		"remote-base":         {"kustomization.yaml": "resources:\n- github.com/example/blueprints//cluster?ref=v1\n"},
		"kustomization-cycle": {"kustomization.yaml": "resources: [a]\n", "a/kustomization.yaml": "resources: [..]\n"},
		"file-missing":        {"kustomization.yaml": "resources: [gone.yaml]\n"},
		"limit-exceeded":      deep,
	} {
		t.Run(rule, func(t *testing.T) {
			if found := kit.Find(t, checkPath(t, kit.Folder(t, files)).Findings, rule); found.Line == 0 || found.Fix == "" {
				t.Errorf("got %+v", found)
			}
		})
	}
}

func TestConfigFaultsAreAtTheirLine(t *testing.T) {
	for _, c := range []struct{ old, typed, rule, line, fix string }{
		{"machineType", "machinetype", "unknown-field", "machinetype", "machineType"},
		{"  nodePools:", "  machineType: e2-medium\n  nodePools:", "misplaced-field", "machineType", "nodePools"},
		{"minNodes: 1", "minNodes: 9", "autoscaling-range", "Nodes", ""},
		{"e2-standard-8", "e2-standard-8\n      provisioning: spot", "no-system-pool", "", ""},
		{"maxNodes: 4", "maxNodes: 4\n    - {name: gpu, machineType: e2-standard-8, gpu: {type: nvidia-l4}, maxNodes: 1}", "gpu-machine", "gpu", "g2"},
		{"  nodePools:", "  version: 1.20\n  nodePools:", "version-unsupported", "1.20", ""},
	} {
		t.Run(c.rule, func(t *testing.T) {
			dir := kit.Folder(t, map[string]string{"kfgke.yaml": strings.Replace(config, c.old, c.typed, 1), "kustomization.yaml": "resources: [base]\n"})
			found := kit.Find(t, kit.Errors(checkPath(t, dir).Findings), c.rule)
			if filepath.Base(found.File) != "kfgke.yaml" || !strings.Contains(lineAt(t, found), c.line) || !strings.Contains(found.Fix, c.fix) {
				t.Errorf("got %+v", found)
			}
		})
	}
}

func TestWhatAPatchedListLacksIsAtThePatch(t *testing.T) {
	patch := "apiVersion: container.cnrm.cloud.google.com/v1beta1\nkind: ContainerNodePool\nmetadata: {name: kubeflow-gpu}\nspec:\n  nodeConfig:\n    guestAccelerator:\n    - type: nvidia-l4\n"
	log := checkPath(t, kit.Folder(t, map[string]string{
		"kfgke.yaml": config + "    - {name: gpu, gpu: {type: nvidia-l4, count: 1}, maxNodes: 1}\n", "patch.yaml": patch, "kustomization.yaml": "resources: [base]\npatches: [{path: patch.yaml}]\n",
	}))
	if found := kit.Find(t, log.Findings, "required-field"); filepath.Base(found.String()) != "patch.yaml:7" {
		t.Error(kit.Describe(log.Findings))
	}
}

func TestAConfigUnderAnotherNameIsNotPassedOver(t *testing.T) {
	log := checkPath(t, kit.Folder(t, map[string]string{"kfgke.yml": config, "kustomization.yaml": "resources: [cluster.yaml]\n", "cluster.yaml": cluster}))
	if found := kit.Find(t, kit.Errors(log.Findings), "config-invalid"); !strings.Contains(found.Fix, "kfgke.yaml") {
		t.Error(kit.Describe(log.Findings))
	}
}

func TestANamePrefixIsNamedAsTheCause(t *testing.T) {
	log := checkPath(t, kit.Folder(t, map[string]string{"all.yaml": cluster + "---\n" + pool, "kustomization.yaml": "namePrefix: dev-\nresources: [all.yaml]\n"}))
	if found := kit.Find(t, log.Findings, "ref-not-found"); !strings.Contains(found.Fix, "namePrefix") {
		t.Error(kit.Describe(log.Findings))
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(cluster + "---\n" + pool + mends[0][0] + mends[1][0])
	f.Add(cluster + "  maintenancePolicy: {recurringWindow: {startTime: x, endTime: y, recurrence: FREQ=DAILY}}\n  ipAllocationPolicy: {clusterIpv4CidrBlock: /14}\n")
	f.Add(pool + "    guestAccelerator: [{type: nvidia-l4, count: 1, gpuPartitionSize: 1g.5gb}] # kpt-set: ${a}\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, found := range checkText(t, text).Findings {
			if found.Rule == 0 || found.Message == "" {
				t.Errorf("got %+v", found)
			}
		}
	})
}
