package k8s

import (
	"cmp"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kfgke/kfgke/internal/engine"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/shell"
)

// standing is what keeps an object from being ready. Both are empty for one that is.
type standing struct{ pending, failed string }

// Observe takes an object that reports nothing for ready once it exists.
func (Driver) Observe(live *kube.Object) engine.Observation {
	seen := engine.NewObservation(live)
	seen.Observed = cmp.Or(live.Condition("Ready").ObservedGeneration, seen.Observed, seen.Generation)
	if live.ID().Is("batch", "Job") {
		seen.Transient = kube.As[batchv1.Job](live).Spec.TTLSecondsAfterFinished != nil
	}
	switch stands := standingOf(live); {
	case stands.failed != "":
		seen.Phase, seen.Reason, seen.Message = engine.Failing, "Failed", stands.failed
		cause := finding.Errorf(rule.ObjectFailed, "%s", stands.failed).
			WithFix("see why with kubectl describe -n %s %s", cmp.Or(live.Namespace, "default"), shell.Word(live.ID().Short()))
		seen.Failure = &engine.Failure{Cause: cause, Reason: seen.Reason, Permanent: true}
	case stands.pending != "":
		seen.Phase, seen.Reason, seen.Message = engine.Pending, "Progressing", stands.pending
	default:
		seen.Phase, seen.Reason = engine.Ready, "Current"
	}
	return seen
}

func standingOf(live *kube.Object) standing {
	switch id := live.ID(); {
	case id.IsDefinition():
		return unless(live, "Established", "it is not established")
	case id.Is("batch", "Job"):
		return cmp.Or(failedIf(live, "Failed"), unless(live, "Complete", "it has not completed"))
	case id.Is("apps", "Deployment"):
		return deploymentStanding(live)
	case id.Is("apps", "StatefulSet"):
		return statefulSetStanding(live)
	case id.Is("apps", "DaemonSet"):
		set := kube.As[appsv1.DaemonSet](live)
		status := set.Status
		if set.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType {
			status.UpdatedNumberScheduled = status.DesiredNumberScheduled
		}
		return rollout(live, status.DesiredNumberScheduled, min(status.UpdatedNumberScheduled, status.NumberAvailable))
	case id.Is("", "Pod"):
		return podStanding(live)
	}
	return cmp.Or(failedIf(live, "Stalled"), failedIf(live, "Failed"), byReadyCondition(live))
}

func unless(live *kube.Object, condition, pending string) standing {
	if live.Condition(condition).Status == "True" {
		return standing{}
	}
	return standing{pending: pending}
}

func failedIf(live *kube.Object, condition string) standing {
	if found := live.Condition(condition); found.Status == "True" {
		return standing{failed: found.Reason + ": " + found.Message}
	}
	return standing{}
}

func byReadyCondition(live *kube.Object) standing {
	if ready := live.Condition("Ready"); ready.Status != "" {
		return unless(live, "Ready", cmp.Or(ready.Message, ready.Reason, "it is not ready"))
	}
	return standing{}
}

func podStanding(live *kube.Object) standing {
	switch pod := kube.As[corev1.Pod](live); pod.Status.Phase {
	case corev1.PodSucceeded:
		return standing{}
	case corev1.PodFailed:
		return standing{failed: kube.PodProblem(pod)}
	}
	return byReadyCondition(live)
}

// deploymentStanding does not count on AvailableReplicas alone, which includes the pods of the last release.
func deploymentStanding(live *kube.Object) standing {
	deployment, progress := kube.As[appsv1.Deployment](live), live.Condition("Progressing")
	status := deployment.Status
	if progress.Reason == "ProgressDeadlineExceeded" && live.Status.ObservedGeneration >= live.Generation {
		return standing{failed: progress.Reason + ": " + progress.Message}
	}
	old := max(0, status.Replicas-status.UpdatedReplicas)
	available := max(0, min(status.UpdatedReplicas, status.AvailableReplicas-old))
	return rollout(live, replicas(deployment.Spec.Replicas), available)
}

// statefulSetStanding does not wait for the update of pods that the strategy leaves alone.
func statefulSetStanding(live *kube.Object) standing {
	set := kube.As[appsv1.StatefulSet](live)
	want, strategy, leftAlone := replicas(set.Spec.Replicas), set.Spec.UpdateStrategy, int32(0)
	if strategy.Type == appsv1.OnDeleteStatefulSetStrategyType {
		leftAlone = want
	} else if strategy.RollingUpdate != nil && strategy.RollingUpdate.Partition != nil {
		leftAlone = *strategy.RollingUpdate.Partition
	}
	return rollout(live, want, min(set.Status.UpdatedReplicas+leftAlone, set.Status.ReadyReplicas))
}

func replicas(declared *int32) int32 { return *cmp.Or(declared, new(int32(1))) }

func rollout(live *kube.Object, want, have int32) standing {
	if have < want || live.Status.ObservedGeneration < live.Generation {
		return standing{pending: fmt.Sprintf("%d of %d pods are up to date and available", have, want)}
	}
	return standing{}
}

// TryReason is empty: these kinds keep their failures in their status.
func (Driver) TryReason() string { return "" }

// ReadEvent is nil for the same reason.
func (Driver) ReadEvent(manifest.ID, string, string) *engine.Failure { return nil }

// ExplainFailedCreate repeats what an inventory holds against an object.
func (Driver) ExplainFailedCreate(_ manifest.ID, message string) engine.Failure {
	return engine.Failure{Cause: finding.Errorf(rule.ObjectFailed, "%s", message).WithFix("act on the message")}
}
