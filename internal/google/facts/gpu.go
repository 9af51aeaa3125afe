package facts

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kfgke/kfgke/internal/table"
)

// GPUResource is the resource that pods request, and the key of the taint on GPU nodes.
const GPUResource = "nvidia.com/gpu"

// GPU is one accelerator type; data/catalog.yaml explains the fields.
type GPU struct {
	Name              string
	Ends              string
	Attach            map[int]int
	Machines          map[string]int
	Scarce            []string
	Partitions        []string
	PartitionsUnknown bool   `yaml:"partitionsUnknown"`
	MPSClients        int    `yaml:"mpsClients"`
	MinVersion        string `yaml:"minVersion"`
	Quota             string
}

// GPUOf returns an accelerator, if the tables know it. A workstation variant is its base GPU.
func GPUOf(name string) (GPU, bool) {
	for _, gpu := range catalog().GPUs {
		if gpu.Name == strings.TrimSuffix(name, "-vws") {
			return gpu, true
		}
	}
	return GPU{}, false
}

// GPUNames lists the known accelerators.
func GPUNames() []string {
	var names []string
	for _, gpu := range catalog().GPUs {
		names = append(names, gpu.Name)
	}
	return names
}

// FullGPUName expands a model as people say it, such as "T4" or "nvidia-t4".
func FullGPUName(name string) (string, bool) {
	model := func(name string) string {
		return strings.NewReplacer("nvidia", "", "tesla", "", "-", "", "_", "", " ", "").Replace(strings.ToLower(name))
	}
	for _, gpu := range catalog().GPUs {
		if model(gpu.Name) == model(name) {
			return gpu.Name, true
		}
	}
	for _, gpu := range catalog().GPUs {
		if short, _, _ := strings.Cut(strings.TrimPrefix(gpu.Name, "nvidia-"), "-"); len(short) > 2 && short == model(name) {
			return gpu.Name, true
		}
	}
	return name, false
}

// BuiltInGPU returns the GPU that comes with a machine type, and how many.
func BuiltInGPU(machineType string) (GPU, int, bool) {
	// A custom G2 has the GPUs of the standard shape with as many vCPUs.
	if rest, custom := strings.CutPrefix(machineType, "g2-custom-"); custom {
		cpus, _, _ := strings.Cut(rest, "-")
		machineType = "g2-standard-" + cpus
	}
	for _, gpu := range catalog().GPUs {
		if count, ok := gpu.Machines[machineType]; ok {
			return gpu, count, true
		}
	}
	return GPU{}, 0, false
}

// Retired reports whether the GPU has been shut down.
func (g GPU) Retired(now time.Time) bool { return g.Ends != "" && g.Ends <= now.Format(time.DateOnly) }

// Counts lists how many of the GPU a node can have.
func (g GPU) Counts() []int {
	counts := slices.AppendSeq(slices.Collect(maps.Keys(g.Attach)), maps.Values(g.Machines))
	slices.Sort(counts)
	return slices.DeleteFunc(slices.Compact(counts), func(count int) bool { return count == 0 })
}

// MachinesWith lists the machine types that have count of this GPU built in, smallest first.
func (g GPU) MachinesWith(count int) []string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(g.Machines)), func(name string) bool { return g.Machines[name] != count })
	slices.SortStableFunc(names, func(a, b string) int { return machines()[a].CPUs - machines()[b].CPUs })
	return names
}

//go:embed data/gpu-zones.csv
var gpuZonesFile []byte

var gpuZones = sync.OnceValue(func() [][]string { return table.CSV(gpuZonesFile) })

// Zones lists where the GPU is offered on a machine type, or on any if none matches.
func (g GPU) Zones(machineType string) []string {
	var anywhere []string
	for _, row := range gpuZones() {
		if row[0] == g.Name && strings.HasPrefix(machineType, row[1]) {
			return strings.Fields(row[2])
		} else if row[0] == g.Name {
			anywhere = append(anywhere, strings.Fields(row[2])...)
		}
	}
	slices.Sort(anywhere)
	return slices.Compact(anywhere)
}
