package kit

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// Property runs a property so many times from a fixed seed. KFGKE_SEED names another.
func Property(t *testing.T, runs int, property func(*rapid.T)) {
	t.Helper()
	seed := os.Getenv("KFGKE_SEED")
	if seed == "" {
		seed = "1"
	}
	for name, value := range map[string]string{"rapid.seed": seed, "rapid.checks": strconv.Itoa(runs), "rapid.nofailfile": "true"} {
		Must(t, flag.Set(name, value))
	}
	rapid.Check(t, property)
}

// ValidConfig draws the text of a kfgke.yaml that asks for nothing impossible.
func ValidConfig(project string) *rapid.Generator[string] {
	return rapid.Custom(func(r *rapid.T) string {
		pick := func(label string, choices ...string) string { return rapid.SampledFrom(choices).Draw(r, label) }
		text := fmt.Sprintf("apiVersion: kfgke.dev/v1\nkind: KubeflowCluster\nmetadata: {name: %q}\nspec:\n  project: %s\n  location: %s\n",
			rapid.StringMatching(`[a-z][a-z0-9-]{1,22}[a-z0-9]|yes|null|true`).Draw(r, "name"), project, pick("location", "us-central1-a", "us-central1"))
		for _, line := range []string{
			"channel: " + pick("channel", "rapid", "Regular", "STABLE"), "version: " + pick("version", "1.35", `"1.35"`), `labels: {team: "007", on: "no"}`,
			"ingressAddress: true", "pipelines: " + pick("storage", "{bucket: {}}", "{bucket: {}, database: {}}"),
			"nodeServiceAccount: nodes@" + project + ".iam.gserviceaccount.com", "autoProvisioning: {maxCpus: 900, maxMemoryGb: 9000}",
		} {
			if rapid.Bool().Draw(r, line) {
				text += "  " + line + "\n"
			}
		}
		text += "  nodePools:\n    - {name: system, machineType: " + pick("system", "e2-standard-4", "n2-highmem-8", "n4-standard-8") + ", minNodes: 1, maxNodes: 6}\n"
		for i := range rapid.IntRange(0, 3).Draw(r, "pools") {
			text += fmt.Sprintf("    - {name: pool-%d, provisioning: %s, zones: [us-central1-a], maxNodes: %d, %s%s}\n", i,
				pick("provisioning", "on-demand", "Spot", "preemptible"), rapid.IntRange(3, 20).Draw(r, "max"),
				pick("shape", "gpu: {type: nvidia-l4}", "gpu: {type: nvidia-l4, count: 4}", "gpu: {type: nvidia-tesla-t4, count: 2}", "machineType: a2-highgpu-1g, gpu: {type: nvidia-tesla-a100}",
					"gpu: {type: nvidia-tesla-a100, partitionSize: 1g.5gb}", "gpu: {type: nvidia-h100-80gb, count: 8}", "machineType: c3-standard-22", "machineType: t2a-standard-4"),
				pick("extra", "", ", disk: {sizeGb: 250}", ", labels: {size: 1.30}", ", taints: [{key: team, value: ml, effect: no_execute}]"))
		}
		return text
	})
}
