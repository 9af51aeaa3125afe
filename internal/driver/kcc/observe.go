package kcc

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/schema"
)

const controllerName = "Config Connector"

// Observe reads the Ready condition. Config Connector has no final state: its failures come and go.
func (Driver) Observe(live *kube.Object) engine.Observation {
	seen, ready := engine.NewObservation(live), live.Condition("Ready")
	seen.Controller, seen.Reason, seen.Message = controllerName, ready.Reason, ownWords(ready.Message)
	seen.Phase, seen.Unmanaged = phaseOf(ready.Reason), ready.Reason == "Unmanaged"
	setTryLimits(&seen, live)
	switch {
	case ready.Status == "True":
		seen.Phase = engine.Ready
	case seen.Phase == engine.Failing:
		seen.Failure = failureOf(live.ID(), ready.Reason, ready.Message)
	case seen.Phase == engine.BlockedByReference:
		readBlocker(&seen, live)
	case ready.Reason == "Updating":
		seen.Hint = "Config Connector shows only Updating while it retries rate limits " +
			"or a cluster that is busy with another operation"
	}
	return seen
}

func phaseOf(reason string) engine.Phase {
	switch reason {
	case "":
		return engine.Unreported
	case "Creating", "Updating", "Deleting", "Deleted":
		return engine.Working
	case "DependencyNotReady", "DependencyNotFound":
		return engine.BlockedByReference
	}
	return engine.Failing
}

// setTryLimits gives the kinds for which Config Connector allows one try more than its usual ten minutes.
func setTryLimits(seen *engine.Observation, live *kube.Object) {
	running := cmp.Or(live.Status.MasterVersion, live.Status.Endpoint, live.Status.SelfLink) != ""
	switch {
	case live.Kind == KindCluster && running && !seen.Deleting:
		seen.Limit, seen.Usual = 60*time.Minute, 20*time.Minute
	case live.Kind == KindCluster:
		seen.Limit, seen.Usual = 40*time.Minute, 12*time.Minute
	case live.Kind == KindPool:
		seen.Limit, seen.Usual = 30*time.Minute, 6*time.Minute
	case live.Kind == "SQLInstance":
		seen.Limit, seen.Usual = 30*time.Minute, 15*time.Minute
	}
}

func readBlocker(seen *engine.Observation, live *kube.Object) {
	named := dependency.FindStringSubmatch(seen.Message)
	if named == nil {
		return
	}
	id := TargetID(named[1], cmp.Or(named[2], live.Namespace), named[3])
	seen.Blocker = kube.Ref{ID: id, APIVersion: schema.APIVersionOf(id.Kind)}
	seen.BlockerMissing = seen.Reason == "DependencyNotFound"

	fix := `declare it, correct the name, or use "external" for a resource that Config Connector does not manage`
	if strings.ContainsAny(id.Name, "@/") {
		fix = `"name" takes a Config Connector object's name: rename the key to "external", then run kfgke apply`
	}
	cause := finding.Errorf(rule.DependencyMissing, "%s; it is neither on the cluster nor in the source", seen.Message)
	blame := func(source *manifest.Object) manifest.Field {
		for _, reference := range References(source) {
			if reference.Name().Text() == id.Name {
				return reference.Name()
			}
		}
		return source.Root()
	}
	seen.Failure = &engine.Failure{Cause: cause.WithFix("%s", fix), Blame: blame, Reason: seen.Reason}
}

// TryReason is the same for a create and an update.
func (Driver) TryReason() string { return "Updating" }

// ReadEvent matters since a failure can last under a second, and then only its Event keeps the cause.
func (Driver) ReadEvent(id manifest.ID, reason, message string) *engine.Failure {
	if phaseOf(reason) != engine.Failing {
		return nil
	}
	return failureOf(id, reason, message)
}

func failureOf(id manifest.ID, reason, message string) *engine.Failure {
	known := Classify(reason, message)
	failure := &engine.Failure{
		Cause: finding.Errorf(known.Rule, "%s", ownWords(message)).WithFix("%s", known.Fix),
		Blame: known.blameFor(message), Reason: reason, Permanent: known.Edit, OfDeletion: reason == "DeleteFailed",
	}
	if known.Rule == rule.GKEMachine && !strings.Contains(known.Fix, "zones (") {
		failure.Cause.Fix += "; the field is immutable, so " + howToReplace(id)
	}
	switch {
	case !IsGKE(id):
	case errorState.MatchString(message):
		failure.Damage = engine.Broken
	case failedCreate.MatchString(message):
		failure.Damage = engine.MaybeBroken
	}
	return failure
}

func (f Failure) blameFor(message string) func(*manifest.Object) manifest.Field {
	return func(source *manifest.Object) manifest.Field { return f.blame(source, message) }
}

func howToReplace(id manifest.ID) string {
	return fmt.Sprintf("it must be replaced: `kfgke diff --recreate %s` shows what that deletes", id.Short())
}

// ExplainFailedCreate is for a resource that the next reconcile took for up to date.
func (Driver) ExplainFailedCreate(id manifest.ID, message string) engine.Failure {
	known := Classify("", message)
	cause := finding.Errorf(rule.GKEUnhealthy,
		"Config Connector reports Ready, but only because the broken resource exists: %s", message).
		WithFix("%s. If it has healed, a run with Google credentials confirms that; if not, %s", known.Fix, howToReplace(id))
	return engine.Failure{Cause: cause, Blame: known.blameFor(message)}
}
