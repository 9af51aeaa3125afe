package workload

import (
	"context"
	"errors"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kfgke/kfgke/internal/kube"
)

var (
	jobs        = kube.Type{APIVersion: "batch/v1", Kind: "Job"}
	deployments = kube.Type{APIVersion: "apps/v1", Kind: "Deployment"}
	// owners stand between a workload and its pods.
	owners = []kube.Type{jobs, {APIVersion: "apps/v1", Kind: "ReplicaSet"}, {APIVersion: "apps/v1", Kind: "StatefulSet"}}
)

// ownerDepth bounds the walk up the owner references.
const ownerDepth = 4

// family is what was made for a workload.
type family struct {
	pods []corev1.Pod
	jobs []*kube.Object
}

// family finds the workload's pods and Jobs, by their owners or by the operator's labels.
func (v *verifier) family(ctx context.Context, live *kube.Object) (found family, readable bool) {
	pods, err := kube.ListAs[corev1.Pod](ctx, v.client, kube.Query{Type: kube.Pods, Namespace: v.namespace})
	if !v.answered("pods of "+displayName(v.o), err) {
		return found, false
	}
	types := slices.Clone(owners)
	for _, between := range v.kind.Between {
		types = append(types, kube.Type{APIVersion: between.APIVersion, Kind: between.Kind})
	}
	var all []*kube.Object
	byName := map[string]*kube.Object{}
	for _, t := range types {
		objects, err := v.client.List(ctx, kube.Query{Type: t, Namespace: v.namespace})
		if !errors.Is(err, kube.ErrNotServed) {
			v.answered(t.Kind+"s of "+displayName(v.o), err)
		}
		for _, object := range objects {
			all, byName[t.Kind+"/"+object.Name] = append(all, object), object
		}
	}
	for _, pod := range pods {
		if _, helper := pod.Labels[v.kind.NotPods]; !helper && pod.DeletionTimestamp == nil && v.belongs("Pod", pod.ObjectMeta, live, byName, 0) {
			found.pods = append(found.pods, pod)
		}
	}
	for _, object := range all {
		if object.Kind == jobs.Kind && v.belongs(object.Kind, object.ObjectMeta, live, byName, 0) {
			found.jobs = append(found.jobs, object)
		}
	}
	return found, true
}

func (v *verifier) belongs(kind string, meta metav1.ObjectMeta, live *kube.Object, byName map[string]*kube.Object, depth int) bool {
	if v.name == "" || depth > ownerDepth {
		return false
	}
	if kind == v.o.Kind && meta.Name == v.name {
		return true
	}
	for _, owner := range meta.OwnerReferences {
		switch above := byName[owner.Kind+"/"+owner.Name]; {
		case owner.Kind == v.o.Kind && owner.Name == v.name:
			return live == nil || owner.UID == live.UID
		case above != nil && v.belongs(owner.Kind, above.ObjectMeta, live, byName, depth+1):
			return true
		case owner.Name == v.name && groupOf(owner.APIVersion) == v.typ.Group(): // a namesake of another kind shares the labels
			return false
		}
	}
	return slices.ContainsFunc(v.kind.NameLabels, func(key string) bool { return meta.Labels[key] == v.name })
}

// roleOf tells which role a pod or Job plays: by the operator's label, else by its name, else by its containers.
func (v *verifier) roleOf(meta metav1.ObjectMeta, containers []corev1.Container, roles []role) int {
	for _, key := range v.kind.RoleKeys {
		if i := slices.IndexFunc(roles, func(r role) bool {
			return strings.EqualFold(meta.Labels[key], r.name) || strings.EqualFold(meta.Annotations[key], r.name)
		}); i >= 0 {
			return i
		}
	}
	if len(roles) == 1 && len(v.kind.Between) == 0 && v.kind.Webhook == "" {
		return 0
	}
	best := -1
	name := strings.Replace(meta.Name, v.name, "", 1) + "-"
	for i, r := range roles {
		if strings.Contains(name, "-"+strings.ToLower(r.name)+"-") && (best < 0 || len(r.name) > len(roles[best].name)) {
			best = i
		}
	}
	if best >= 0 {
		return best
	}
	for i, r := range roles {
		if len(containers) == 0 || len(r.pod.Spec.Containers) == 0 || r.pod.Spec.Containers[0].Name != containers[0].Name {
			continue
		}
		if best >= 0 {
			return -1
		}
		best = i
	}
	return best
}
