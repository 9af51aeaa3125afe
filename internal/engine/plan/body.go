package plan

import (
	"encoding/base64"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/engine/inventory"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// serverMetadata comes along with `kubectl get -o yaml`, and must not be sent back.
var serverMetadata = []string{
	"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "managedFields", "selfLink",
}

// bodyOf is the object as a first apply sends it.
func bodyOf(o *manifest.Object, inventoryID string) Tree {
	body := treeOf(o.Map())
	dropNulls(body)
	delete(body, "status")
	for _, key := range serverMetadata {
		setAt(body, nil, "metadata", key)
	}
	setAt(body, nil, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	if kcc.Manages(o.ID) {
		// A finalizer says that Config Connector has reached Google Cloud, so only it may add one.
		setAt(body, nil, "metadata", "finalizers")
	}
	if inventoryID != "" {
		setAt(body, inventoryID, "metadata", "labels", inventory.Label)
	}
	if o.Is("", "Secret") {
		// The server stores only data, so a key removed from stringData would stay for ever.
		plain, _ := body["stringData"].(Tree)
		for key := range plain {
			if text, isText := plain[key].(string); isText {
				setAt(body, base64.StdEncoding.EncodeToString([]byte(text)), "data", key)
				delete(plain, key)
			}
		}
		if len(plain) == 0 {
			delete(body, "stringData")
		}
	}
	return body
}

func dropNulls(value any) {
	switch value := value.(type) {
	case Tree:
		for key, child := range value {
			if child == nil {
				delete(value, key)
			}
			dropNulls(child)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}

// inCloud reports whether Config Connector has ever seen the resource exist.
func inCloud(live *kube.Object) bool {
	return live.Status.SelfLink != "" || live.Status.Endpoint != "" || live.Condition("Ready").Status == "True"
}

// neverStarted reports whether Config Connector has not got as far as Google Cloud.
func neverStarted(live *kube.Object) bool {
	return len(live.Finalizers) == 0 && !inCloud(live) && strings.HasPrefix(live.Condition("Ready").Reason, "Dependency")
}

// keepLive puts into a body the live values that cannot change and no longer matter.
func keepLive(o *manifest.Object, body, live Tree, exists bool) (notes []finding.Finding) {
	if !kcc.Manages(o.ID) {
		return nil
	}
	annotation := func(key string) []string { return []string{"metadata", "annotations", key} }
	keep := func(keys ...string) (changed bool) {
		changed = valueAt(body, keys...) != nil && !reflect.DeepEqual(valueAt(body, keys...), valueAt(live, keys...))
		setAt(body, valueAt(live, keys...), keys...)
		return changed
	}
	if valueAt(live, annotation(kcc.StateIntoSpec)...) != nil && keep(annotation(kcc.StateIntoSpec)...) {
		notes = append(notes, o.Annotation(kcc.StateIntoSpec).Infof(rule.KeptLive, "state-into-spec cannot change, so it stays %s", textAt(live, annotation(kcc.StateIntoSpec)...)))
	}
	if project := textAt(live, annotation(kcc.ProjectID)...); valueAt(body, annotation(kcc.ProjectID)...) == nil && project != "" {
		keep(annotation(kcc.ProjectID)...)
	}
	if valueAt(body, "spec", "resourceID") == nil && textAt(live, "spec", "resourceID") == o.Name {
		keep("spec", "resourceID")
	}
	bootstrapOnly := kcc.RemovesDefaultPool(o) && textAt(live, annotation(kcc.RemoveDefaultPool)...) == "true"
	if kcc.Is(o.ID, kcc.KindCluster) && bootstrapOnly && exists {
		_, differs := firstMissing(valueAt(body, "spec", "nodeConfig"), valueAt(live, "spec", "nodeConfig"))
		keep("spec", "nodeConfig")
		// Without a nodeConfig the annotation has nothing to allow; with one, adding it cures a failing cluster.
		if valueAt(body, annotation(kcc.AllowNodeConfig)...) == nil || valueAt(live, "spec", "nodeConfig") == nil {
			keep(annotation(kcc.AllowNodeConfig)...)
		}
		if differs {
			notes = append(notes, o.At("spec.nodeConfig").Infof(rule.KeptLive, "the cluster's own nodeConfig served only its removed default pool, so it stays as it was created"))
		}
	}
	return notes
}

// FirstDifference names a field in which a live Config Connector object is not what the source declares.
// Other kinds have their values rewritten by the server, so only a dry run can tell.
func FirstDifference(o *manifest.Object, live *kube.Object) string {
	if !kcc.Manages(o.ID) {
		return ""
	}
	body, current := bodyOf(o, ""), treeOf(live.Map())
	keepLive(o, body, current, inCloud(live))
	field, _ := firstMissing(Tree{"spec": body["spec"]}, Tree{"spec": current["spec"]})
	return field
}
