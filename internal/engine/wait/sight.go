package wait

import (
	"bytes"
	"cmp"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/kube"
)

// failedReason marks a built-in object that has given up.
const failedReason = "Failed"

// SightOf reads what the judge needs from a live object.
func SightOf(live *kube.Object) *Sight {
	if live == nil {
		return nil
	}
	ready := live.Condition("Ready")
	sight := &Sight{
		UID: string(live.UID), Generation: live.Generation, Observed: live.Status.ObservedGeneration, Deleting: live.DeletionTimestamp != nil,
		Ready: ready.Status == "True", Reason: ready.Reason, Message: ready.Message,
		InCloud: cmp.Or(live.Status.MasterVersion, live.Status.Endpoint, live.Status.SelfLink) != "",
	}
	for _, entry := range live.ManagedFields {
		if entry.Time != nil && entry.FieldsV1 != nil && entry.Time.After(sight.SpecChanged) && bytes.Contains(entry.FieldsV1.GetRawBytes(), []byte(`"f:spec"`)) {
			sight.SpecChanged = entry.Time.Time
		}
	}
	if live.DeletionTimestamp != nil {
		sight.SpecChanged = live.DeletionTimestamp.Time
	}
	if !kcc.Manages(live.ID()) {
		readOther(live, sight)
	}
	return sight
}

// readOther judges kinds that are not Config Connector's. One that reports nothing is ready once it exists.
func readOther(live *kube.Object, sight *Sight) {
	pending := ""
	switch id := live.ID(); {
	case id.Is("apiextensions.k8s.io", "CustomResourceDefinition"):
		if live.Condition("Established").Status != "True" {
			pending = "it is not established"
		}
	case id.Is("batch", "Job"):
		if failed := live.Condition("Failed"); failed.Status == "True" {
			sight.Ready, sight.Reason, sight.Message, sight.Observed = false, failedReason, failed.Reason+": "+failed.Message, sight.Generation
			return
		} else if live.Condition("Complete").Status != "True" {
			pending = "it has not completed"
		}
	case id.Group == "apps":
		pending = rollout(live)
	case id.Is("", "Pod") && kube.As[corev1.Pod](live).Status.Phase == corev1.PodSucceeded:
	case live.Condition("Ready").Status != "" && !sight.Ready:
		pending = cmp.Or(sight.Message, sight.Reason, "it is not ready")
	}
	sight.Observed = cmp.Or(sight.Observed, sight.Generation)
	if sight.Ready, sight.Reason, sight.Message = pending == "", "Current", pending; !sight.Ready {
		sight.Reason = "Progressing"
	}
}

func rollout(live *kube.Object) (pending string) {
	var want, have int32
	switch live.Kind {
	case "Deployment":
		deployment := kube.As[appsv1.Deployment](live)
		want, have = *cmp.Or(deployment.Spec.Replicas, new(int32(1))), min(deployment.Status.UpdatedReplicas, deployment.Status.AvailableReplicas)
	case "StatefulSet":
		set := kube.As[appsv1.StatefulSet](live)
		want, have = *cmp.Or(set.Spec.Replicas, new(int32(1))), min(set.Status.UpdatedReplicas, set.Status.ReadyReplicas)
	case "DaemonSet":
		status := kube.As[appsv1.DaemonSet](live).Status
		want, have = status.DesiredNumberScheduled, min(status.UpdatedNumberScheduled, status.NumberAvailable)
	default:
		return ""
	}
	if have < want || live.Status.ObservedGeneration < live.Generation {
		return fmt.Sprintf("%d of %d pods are up to date and available", have, want)
	}
	return ""
}

// WarningOf reads an Event.
func WarningOf(event corev1.Event) Warning {
	w := Warning{Name: event.Name, UID: string(event.InvolvedObject.UID), Reason: event.Reason, Message: event.Message, Count: event.Count, Last: event.LastTimestamp.Time}
	if event.Series != nil {
		w.Count, w.Last = event.Series.Count, event.Series.LastObservedTime.Time
	}
	w.Last = cmp.Or(w.Last, event.EventTime.Time, event.CreationTimestamp.Time)
	return w
}
