package workload

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
)

// role is one kind of pod that a workload makes.
type role struct {
	name     string
	kind     kind
	pod      corev1.PodTemplateSpec
	replicas int
	// at is where the role is declared; meta and spec hold its pod's labels and scheduling fields.
	at, meta, spec manifest.Field
	// job is the metadata of the Job between the workload and its pods, if it declares one.
	job *manifest.Field
}

func (r role) isLead() bool { return slices.Contains(r.kind.Leads, strings.ToLower(r.name)) }

// field points at a key of the pod's spec, else at the role.
func (r role) field(key string) manifest.Field { return r.spec.Key(key).Or(r.at.Key(key)).Or(r.at) }

// reader turns workloads into roles.
type reader struct {
	*finding.Log
	// runtime finds the object that a TrainJob refers to, or nil.
	runtime func(kind, name string) *manifest.Object
}

func (r reader) roles(root manifest.Field) []role {
	k, known := kindOf(root)
	if !known {
		return nil
	}
	var roles []role
	for _, rule := range k.Roles {
		for _, at := range rule.find(root) {
			base := role{name: cmp.Or(rule.Name, at.Name()), kind: k, replicas: 1, at: at, meta: at, spec: at}
			if rule.NameAt != "" {
				base.name = cmp.Or(at.At(rule.NameAt).Text(), base.name)
			}
			if count := at.At(rule.Replicas); rule.Replicas != "" && count.Exists() && !isTemplated(count.Text()) {
				base.replicas = count.Int()
			}
			if rule.Job != "" {
				base.job = new(at.At(rule.Job))
			}
			roles = append(roles, r.shape(rule, base)...)
		}
	}
	return roles
}

func (r reader) shape(rule roleRule, base role) []role {
	switch rule.Shape {
	case "nested":
		return r.roles(base.at)
	case "spark":
		return r.spark(base)
	case "serving":
		return r.serving(base)
	case "argo":
		return r.argo(base)
	case "trainer":
		return r.trainer(base)
	}
	template := below(base.at, rule.Template)
	base.meta, base.spec = template.Key("metadata"), template.Key("spec")
	if !template.Exists() || !r.decode(template, &base.pod) {
		return nil
	}
	return []role{base}
}

// isTemplated reports whether Argo or Katib fills the text in at run time.
func isTemplated(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "${")
}

// decode reads a field without the values that are known only at run time.
func (r reader) decode(f manifest.Field, into any) bool {
	if !f.Exists() {
		return true
	}
	f.Visit(func(inner manifest.Field) bool {
		schedules := slices.ContainsFunc(inner.Path, func(step string) bool {
			return step == "nodeSelector" || step == "affinity" || step == "tolerations" || step == "resources"
		})
		if schedules && isTemplated(inner.Text()) {
			r.Skip("run-time values of "+f.Object.Short(), "%s is filled in at run time", inner.Path)
		}
		return true
	})
	data, err := json.Marshal(withoutTemplated(manifest.Value(f.Node)))
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		r.Add(f.Warnf(rule.WorkloadUnreadable,
			"this pod template has a value that Kubernetes cannot read, so it is not fitted to the pools").
			WithDetail(err.Error()).
			WithFix("write each value with the type that Kubernetes expects; quote numbers in labels and env"))
	}
	return err == nil
}

func withoutTemplated(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			text, _ := child.(string)
			encoded := ""
			if key == "affinity" { // half a term would mean something else
				data, _ := json.Marshal(child)
				encoded = string(data)
			}
			if isTemplated(text) || isTemplated(encoded) {
				delete(value, key)
			} else {
				value[key] = withoutTemplated(child)
			}
		}
	case []any:
		for i := range value {
			value[i] = withoutTemplated(value[i])
		}
	}
	return value
}

// extend lays more of a pod over a template, as operators do with their overrides.
func extend(pod *corev1.PodTemplateSpec, more corev1.PodTemplateSpec) {
	pod.Labels, pod.Annotations = merged(pod.Labels, more.Labels), merged(pod.Annotations, more.Annotations)
	pod.Spec.NodeSelector = merged(pod.Spec.NodeSelector, more.Spec.NodeSelector)
	pod.Spec.Tolerations = append(pod.Spec.Tolerations, more.Spec.Tolerations...)
	pod.Spec.Volumes = append(pod.Spec.Volumes, more.Spec.Volumes...)
	pod.Spec.Affinity = cmp.Or(more.Spec.Affinity, pod.Spec.Affinity)
}

func merged[M ~map[K]V, K comparable, V any](base, more M) M {
	all := M{}
	maps.Copy(all, base)
	maps.Copy(all, more)
	return all
}
