package kcc

import (
	"context"
	"slices"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// Driver answers the engine's questions about Config Connector's kinds. Its zero value answers those that need no I/O.
type Driver struct {
	// Source is what is declared.
	Source *Set
	// Google may be nil, and NoGoogle then says why.
	Google   *api.Client
	NoGoogle string
	// Examine returns what is wrong with the controller of a namespace.
	Examine func(ctx context.Context, namespace string) []finding.Finding
}

var (
	_ engine.Driver       = Driver{}
	_ engine.Investigator = Driver{}
)

// Handles takes the kinds that stand for cloud resources.
func (Driver) Handles(id manifest.ID) bool { return Manages(id) }

// Controllers are the names under which the controller and its webhooks write.
func (Driver) Controllers() []string { return []string{"cnrm-controller-manager", "manager"} }

// StoresAsSent holds since the CRDs have no defaults and no keyed lists.
func (Driver) StoresAsSent() bool { return true }

// WhySilent examines the controller, and then the object's own finalizers.
func (d Driver) WhySilent(ctx context.Context, live *kube.Object) []finding.Finding {
	if faults := d.Examine(ctx, live.Namespace); len(faults) > 0 {
		return faults
	}
	if live.DeletionTimestamp == nil || !slices.Contains(live.Finalizers, DefenderFinalizer) {
		return nil
	}
	return []finding.Finding{finding.Errorf(rule.ControllerDown,
		"Config Connector's deletion defender has not removed its finalizer %s, so the deletion has not begun",
		DefenderFinalizer).WithFix("see why with kubectl logs -n cnrm-system statefulset/cnrm-deletiondefender")}
}
