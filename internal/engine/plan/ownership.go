package plan

import (
	"encoding/json"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kfgke/kfgke/internal/kube"
)

// KubectlManagers wrote whole manifests by hand. Their fields become ours at adoption.
var KubectlManagers = []string{"kubectl-client-side-apply", "kubectl", "kubectl-create", "before-first-apply"}

// controllerManagers only fill in what the source left out, so the source may take a field back.
var controllerManagers = []string{"cnrm-controller-manager", "manager"}

// fieldSet is a managedFields entry: "f:NAME" keys, nested as the object is.
type fieldSet map[string]fieldSet

func (s fieldSet) add(other fieldSet) {
	for key, children := range other {
		if s[key] == nil {
			s[key] = fieldSet{}
		}
		s[key].add(children)
	}
}

func (s fieldSet) hasFields() bool {
	for key := range s {
		if strings.HasPrefix(key, "f:") {
			return true
		}
	}
	return false
}

func fieldsOf(tree Tree) fieldSet {
	set := fieldSet{}
	for key, value := range tree {
		children, _ := value.(Tree)
		set["f:"+key] = fieldsOf(children)
	}
	return set
}

// ownership says who wrote which field of a live object.
type ownership struct {
	ours, controller, others fieldSet
	byKubectl                bool
}

func ownershipOf(live *kube.Object) ownership {
	owned := ownership{ours: fieldSet{}, controller: fieldSet{}, others: fieldSet{}}
	for _, entry := range live.ManagedFields {
		if entry.Subresource != "" || entry.FieldsV1 == nil {
			continue
		}
		fields := entryFields(live, entry)
		switch {
		case entry.Manager == kube.FieldManager:
			owned.ours.add(fields)
		case slices.Contains(KubectlManagers, entry.Manager):
			owned.ours.add(fields)
			owned.byKubectl = true
		case slices.Contains(controllerManagers, entry.Manager):
			owned.controller.add(fields)
			owned.others.add(fields)
		default:
			owned.others.add(fields)
		}
	}
	return owned
}

// entryFields prefers what kubectl last applied to what it owns, which includes the server's defaults.
func entryFields(live *kube.Object, entry metav1.ManagedFieldsEntry) fieldSet {
	var applied Tree
	if entry.Manager == KubectlManagers[0] && json.Unmarshal([]byte(live.Annotations[corev1.LastAppliedConfigAnnotation]), &applied) == nil {
		return fieldsOf(applied)
	}
	var fields fieldSet
	if data, err := json.Marshal(entry.FieldsV1); err == nil {
		_ = json.Unmarshal(data, &fields) // the server wrote it
	}
	return fields
}

// dropUnwanted removes from a tree what we alone wrote and no longer declare, as the server will.
func dropUnwanted(tree, wanted Tree, ours, others fieldSet) {
	for key, value := range tree {
		children, owned := ours["f:"+key]
		if !owned {
			continue
		}
		_, stillWanted := wanted[key]
		_, shared := others["f:"+key]
		if block, isMap := value.(Tree); isMap && children.hasFields() {
			wantedBlock, _ := wanted[key].(Tree)
			if dropUnwanted(block, wantedBlock, children, others["f:"+key]); len(block) == 0 && !stillWanted {
				delete(tree, key)
			}
		} else if !stillWanted && !shared {
			delete(tree, key)
		}
	}
}

// keepFilledLists takes the live form of each list that the controller only filled in. A list is
// written whole, so the shorter form would read as an edit of every item.
func keepFilledLists(wanted, live Tree, controller fieldSet) {
	for key, value := range wanted {
		children, filled := controller["f:"+key]
		if !filled {
			continue
		}
		switch value := value.(type) {
		case Tree:
			block, _ := live[key].(Tree)
			keepFilledLists(value, block, children)
		case []any:
			items := objectsIn(live[key])
			if _, missing := firstMissing(value, items); len(items) == len(value) && len(items) > 0 && !missing {
				wanted[key] = items
			}
		}
	}
}
