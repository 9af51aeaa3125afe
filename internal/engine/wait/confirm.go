package wait

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"cloud.google.com/go/container/apiv1/containerpb"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/google/facts"
	"github.com/kfgke/kfgke/internal/manifest"
)

// Declared is what GKE should show for one cluster or pool.
type Declared struct {
	Cluster api.ClusterName
	// Pool is nil for a cluster.
	Pool          *kcc.Pool
	NoDefaultPool bool
	// Labels are cloud labels that this run changed, "" for a removed one. Such a change
	// raises no generation, so only GKE can say that it has arrived.
	Labels map[string]string
}

// Declare reads what GKE should show for a cluster or pool of a set.
func Declare(set *kcc.Set, o *manifest.Object, cluster api.ClusterName) Declared {
	declared := Declared{Cluster: cluster, NoDefaultPool: kcc.RemovesDefaultPool(o)}
	for _, pool := range set.Pools() {
		if pool.Object == o && o.Kind == kcc.KindPool {
			declared.Pool = &pool
		} else if pool.Cluster == o && pool.Object != o && pool.Name == facts.DefaultPoolName {
			declared.NoDefaultPool = false
		}
	}
	return declared
}

// Confirm asks GKE once.
func (d Declared) Confirm(ctx context.Context, client *api.Client) Confirmation {
	if d.Pool != nil {
		pool, err := client.Pool(ctx, d.Cluster, d.Pool.Name)
		if err != nil {
			return unanswered(err, "the pool "+d.Pool.Name)
		}
		return d.judgePool(pool)
	}
	cluster, err := client.Cluster(ctx, d.Cluster)
	if err != nil {
		return unanswered(err, "the cluster "+d.Cluster.Name)
	}
	return d.judgeCluster(cluster)
}

func unanswered(err error, what string) Confirmation {
	if api.IsNotFound(err) {
		return Confirmation{Health: Broken, Message: "GKE has no record of " + what}
	}
	return Confirmation{Health: Unknown, Message: err.Error()}
}

// byStatus judges a status. RECONCILING is routine work on something that runs.
func byStatus(status string, conditions []*containerpb.StatusCondition, message string) Confirmation {
	text := "GKE reports " + status
	for _, condition := range conditions {
		message = strings.TrimSpace(condition.GetMessage() + " " + strings.TrimSuffix(message, condition.GetMessage()))
		if code := condition.GetCode(); code != containerpb.StatusCondition_UNKNOWN { //nolint:staticcheck // only the older code names stockouts
			message += " [" + code.String() + "]"
		}
	}
	if message != "" {
		text += ": " + ownWords(message)
	}
	switch status {
	case "RUNNING", "RECONCILING":
		return Confirmation{Health: Healthy}
	case "PROVISIONING":
		return Confirmation{Health: Busy, Message: text}
	case "ERROR", "RUNNING_WITH_ERROR", "DEGRADED", "STOPPING":
		return Confirmation{Health: Broken, Message: text}
	}
	return Confirmation{Health: Unknown, Message: text}
}

func (d Declared) judgeCluster(cluster *containerpb.Cluster) Confirmation {
	answer := byStatus(cluster.GetStatus().String(), cluster.GetConditions(), cluster.GetStatusMessage()) //nolint:staticcheck // GKE still fills it in
	if answer.Health != Healthy {
		return answer
	}
	if i := slices.IndexFunc(cluster.GetNodePools(), func(p *containerpb.NodePool) bool { return p.GetName() == facts.DefaultPoolName }); d.NoDefaultPool && i >= 0 {
		if cluster.GetNodePools()[i].GetStatus() == containerpb.NodePool_STOPPING {
			return Confirmation{Health: Busy, Message: "GKE is still deleting default-pool"}
		}
		return Confirmation{Health: Broken, Field: kcc.RemoveDefaultPool, Message: "GKE still has default-pool"}
	}
	for key, value := range d.Labels {
		if cluster.GetResourceLabels()[key] != value {
			return Confirmation{Health: Busy, Message: "the change of labels has not reached GKE"}
		}
	}
	return answer
}

func (d Declared) judgePool(pool *containerpb.NodePool) Confirmation {
	answer := byStatus(pool.GetStatus().String(), pool.GetConditions(), pool.GetStatusMessage()) //nolint:staticcheck // GKE still fills it in
	if answer.Health != Healthy {
		return answer
	}
	config, want := pool.GetConfig(), d.Pool
	gpus := func(name string, count int64) string {
		if count == 0 {
			return "none"
		}
		return fmt.Sprintf("%d x %s", count, name)
	}
	liveGPUs := "none"
	for _, accelerator := range config.GetAccelerators() {
		liveGPUs = gpus(accelerator.GetAcceleratorType(), accelerator.GetAcceleratorCount())
	}
	// An omitted field is not compared, except that a pool declared on-demand must be so.
	for _, c := range []struct {
		field          string
		live, declared any
	}{
		{"spot", config.GetSpot(), want.Spot()}, {"preemptible", config.GetPreemptible(), want.Preemptible()},
		{"guestAccelerator", liveGPUs, gpus(want.GPUType, int64(want.GPUCount))}, {"machineType", config.GetMachineType(), want.MachineType},
	} {
		if c.live != c.declared && c.live != "" && (want.Field.Key(c.field).Exists() || c.live == true) {
			return Confirmation{Health: Broken, Field: "nodeConfig." + c.field, Message: fmt.Sprintf("GKE has %s: %v, and the source declares %v", c.field, c.live, c.declared)}
		}
	}
	return answer
}
