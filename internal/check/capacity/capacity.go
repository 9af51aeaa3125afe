// Package capacity asks Compute Engine whether a project can have the nodes that it declares.
package capacity

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/google/facts"
)

// budget bounds all calls together, so that a slow API costs a skipped check and no more.
const budget = 20 * time.Second

// Result is what Google said.
type Result struct {
	finding.Log
	// Confirmed holds the pools whose machine and GPU were looked up in every zone, so that
	// guesses from the embedded tables can be dropped.
	Confirmed map[string]bool
}

type checker struct {
	Result
	client *api.Client
	set    *kcc.Set
}

type place struct{ project, region string }

// Check looks up each pool's machine type and GPU in each of its zones, and the quota for all pools.
func Check(ctx context.Context, client *api.Client, set *kcc.Set) Result {
	ctx, cancel := context.WithTimeout(ctx, budget)
	defer cancel()
	c := &checker{Result: Result{Confirmed: map[string]bool{}}, client: client, set: set}
	var places []place
	pools := map[place][]kcc.Pool{}
	for _, pool := range set.Pools() {
		at := place{set.Project(pool.Object), facts.RegionOf(pool.Location())}
		if at.project == "" || at.region == "" {
			c.Skip("quota", "the project or region of %s is not known", pool.Object.Short())
			continue
		}
		if pools[at] == nil {
			places = append(places, at)
		}
		pools[at] = append(pools[at], pool)
	}
	for _, at := range places {
		// A missing project answers 404 too, so only after this call does 404 mean "not offered".
		region, err := client.Region(ctx, at.project, at.region)
		if err != nil {
			c.Skip("quota", "cannot read the region %s: %v", at.region, err)
			c.Skip("availability", "cannot read the region %s: %v", at.region, err)
			continue
		}
		var needs []need
		for _, pool := range pools[at] {
			needs = append(needs, c.needOf(ctx, pool, c.availability(ctx, at, region, pool)))
		}
		c.quota(ctx, at, region, needs)
	}
	return c.Result
}

// availability returns the vCPUs of the pool's machine type.
func (c *checker) availability(ctx context.Context, at place, region api.Scope, pool kcc.Pool) int {
	size, _ := facts.MachineOf(pool.MachineType)
	zones := slices.Clone(pool.Zones)
	severity := finding.Error
	if len(zones) == 0 {
		severity = finding.Warning // GKE picks three zones, and perhaps not the one that lacks it
		for _, address := range region.Zones {
			zones = append(zones, path.Base(address))
		}
	}
	var noMachine, noGPU []string
	complete := true
	note := func(err error, lacking *[]string, zone string) bool {
		if api.IsNotFound(err) {
			*lacking = append(*lacking, zone)
		} else if err != nil {
			c.Skip("availability", "cannot look up machines and GPUs: %v", err)
			complete = false
		}
		return err == nil
	}
	for _, zone := range zones {
		if machine, err := c.client.MachineType(ctx, at.project, zone, pool.MachineType); note(err, &noMachine, zone) {
			size.CPUs = machine.GuestCPUs
		}
		if pool.GPUType == "" {
			continue
		}
		gpu, err := c.client.AcceleratorType(ctx, at.project, zone, pool.GPUType)
		if note(err, &noGPU, zone) && gpu.MaximumCardsPerInstance > 0 && pool.GPUCount > gpu.MaximumCardsPerInstance {
			c.Add(pool.Field.Key("guestAccelerator").Errorf(rule.GPUCount, "a node in %s can have at most %d of %s", zone,
				gpu.MaximumCardsPerInstance, pool.GPUType).WithFix("lower the count"))
		}
	}
	c.Confirmed[pool.Object.String()] = complete
	if len(noGPU) == len(zones) || len(noMachine) == len(zones) {
		severity = finding.Error
	}
	if noGPU != nil {
		c.Add(c.gpuMissing(ctx, at, pool, noGPU).WithSeverity(severity))
	}
	if noMachine != nil {
		c.Add(pool.Field.Key("machineType").Findingf(severity, rule.MachineUnavailable,
			"Compute Engine does not offer %s in %s", pool.MachineType, strings.Join(noMachine, ", ")).
			WithFix("use another machine type, or other zones"))
	}
	return size.CPUs
}

func (c *checker) gpuMissing(ctx context.Context, at place, pool kcc.Pool, lacking []string) finding.Finding {
	blamed := pool.Field.Key("guestAccelerator")
	if listed := pool.ZonesField.Items(); len(listed) > 0 {
		blamed = listed[max(0, slices.Index(pool.Zones, lacking[0]))]
	}
	found := blamed.Errorf(rule.GPUUnavailable, "Compute Engine does not offer %s in %s", pool.GPUType,
		strings.Join(lacking, ", ")).WithFix("use another GPU, or other zones")
	offered, _ := c.client.ZonesWithAccelerator(ctx, at.project, pool.GPUType)
	slices.Sort(offered)
	if near := facts.InRegion(offered, at.region); len(near) > 0 {
		return found.WithFix("set the pool's zones (nodeLocations) to %s", strings.Join(near, " or "))
	} else if len(offered) > 0 {
		return found.WithFix("no zone of %s has it; it is in %s", at.region, finding.Few(offered, 8))
	}
	return found
}
