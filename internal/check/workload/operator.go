package workload

import (
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/shell"
)

// trail is the way from a kind to its operator's fault. The last step is the cause.
type trail struct {
	steps  []string
	cause  string
	fix    string
	broken bool
	// missing is set when every Deployment could be read, and none is the operator.
	missing bool
}

func (t *trail) step(format string, args ...any) {
	t.steps = append(t.steps, fmt.Sprintf(format, args...))
}

func (t *trail) end(cause, fix string) { t.cause, t.fix, t.broken = cause, fix, true }

// traceUnserved explains "no matches for kind".
func (v *verifier) traceUnserved(ctx context.Context) {
	var t trail
	field := v.o.At("apiVersion").Or(v.o.At("kind"))
	if served := v.servedAs(ctx); served.Kind != "" {
		v.Add(field.Errorf(rule.KindNotServed, "the cluster does not serve %s %s, but it serves %s %s", v.typ.APIVersion,
			v.typ.Kind, served.APIVersion, served.Kind).
			WithFix("write apiVersion: %s and kind: %s", served.APIVersion, served.Kind))
		return
	}
	t.step("there is no CRD for %s in %s", v.typ.Kind, v.typ.Group())
	t.cause, t.fix = "its CRD is not installed", "install the operator's CRDs"
	if v.followOperator(ctx, &t); t.missing {
		t.cause, t.fix = "neither its CRD nor its operator is installed", "install the operator"
	}
	v.Add(field.Errorf(rule.KindNotServed, "the cluster does not serve %s %s: %s", v.typ.APIVersion, v.typ.Kind, t.cause).
		WithDetail(t.steps...).WithFix("%s", t.fix))
}

// servedAs finds the kind under another version, or in today's group.
func (v *verifier) servedAs(ctx context.Context) kube.Type {
	for _, group := range []string{v.typ.Group(), groupOf(v.kind.APIVersion)} {
		versions, _ := v.client.Versions(ctx, group) // without them the trail goes on
		for _, version := range versions {
			for _, kind := range []string{v.typ.Kind, v.kind.Kind} {
				other := kube.Type{APIVersion: path.Join(group, path.Base(version)), Kind: kind}
				if _, err := v.client.Resource(ctx, other); err == nil {
					return other
				}
			}
		}
	}
	return kube.Type{}
}

// checkOperator reports an operator that does not run. The state says how far the workload has come.
func (v *verifier) checkOperator(ctx context.Context, state string, hasPods bool) (t trail) {
	if v.followOperator(ctx, &t); !t.broken {
		return t
	}
	found := v.o.Root().Errorf(rule.OperatorDown, "%s %s: %s", displayName(v.o), state, t.cause).
		WithDetail(t.steps...).WithFix("%s", t.fix)
	if t.missing && hasPods { // something made them, perhaps under a name that the table lacks
		found.Severity = finding.Warning
	}
	v.Add(found)
	return t
}

// traceIdle explains a workload that exists and has no pod.
func (v *verifier) traceIdle(ctx context.Context) {
	t := v.checkOperator(ctx, "has no pod", false)
	if t.broken {
		return
	}
	v.Add(v.o.Root().
		Warnf(rule.NoPods, "%s has no pod to compare: it has ended, is suspended, or has not been started", displayName(v.o)).
		WithDetail(t.steps...).
		WithFix("see kubectl describe -n %s %s", shell.Word(v.namespace), shell.Word(v.o.Kind+"/"+v.name)))
	v.Skip("pods of "+displayName(v.o), "there is none")
}

// operators finds the Deployments that run the kind's operator.
func (v *verifier) operators(ctx context.Context) (found []appsv1.Deployment, complete bool) {
	words := v.kind.Operators
	if v.kind.Kind == "" {
		words = []string{strings.ToLower(v.typ.Kind)}
	}
	all, err := kube.ListAs[appsv1.Deployment](ctx, v.client, kube.Query{Type: deployments})
	if complete = v.answered("the operator", err); apierrors.IsForbidden(err) {
		for _, namespace := range slices.Compact([]string{v.namespace, "kubeflow"}) {
			more, _ := kube.ListAs[appsv1.Deployment](ctx, v.client, kube.Query{Type: deployments, Namespace: namespace}) // already listed as skipped
			all = append(all, more...)
		}
	}
	for _, deployment := range all {
		names := []string{deployment.Name, deployment.Labels["app.kubernetes.io/name"]}
		for _, container := range deployment.Spec.Template.Spec.Containers {
			names = append(names, strings.ReplaceAll(container.Image, "_", "-"))
		}
		if slices.ContainsFunc(words, func(word string) bool { return strings.Contains(strings.Join(names, " "), word) }) {
			found = append(found, deployment)
		}
	}
	return found, complete
}

func describe(deployment appsv1.Deployment) string {
	var images []string
	for _, container := range deployment.Spec.Template.Spec.Containers {
		images = append(images, container.Image)
	}
	text := fmt.Sprintf("the operator is the Deployment %s/%s, image %s", deployment.Namespace, deployment.Name, strings.Join(images, ", "))
	if version := deployment.Labels["app.kubernetes.io/version"]; version != "" {
		text += ", version " + version
	}
	return text
}

func (v *verifier) describeOperator(ctx context.Context) (lines []string) {
	if len(v.kind.Operators) == 0 {
		return nil
	}
	found, _ := v.operators(ctx)
	for _, deployment := range found {
		lines = append(lines, describe(deployment))
	}
	if len(v.versions) > 0 {
		lines = append(lines, "the CRD serves "+strings.Join(v.versions, ", "))
	}
	return lines
}

func (v *verifier) followOperator(ctx context.Context, t *trail) {
	if v.kind.Kind != "" && len(v.kind.Operators) == 0 {
		return
	}
	found, complete := v.operators(ctx)
	if len(found) == 0 && complete {
		t.step("no Deployment has the name or image of its operator (%s)", strings.Join(v.kind.Operators, ", "))
		t.missing = true
		t.end("its operator is not installed",
			"install the operator; if it runs under another name or outside the cluster, pass --ignore operator-down")
	}
	for _, deployment := range withoutReplaced(found) {
		t.step("%s: %d ready", describe(deployment), deployment.Status.ReadyReplicas)
		if v.followDeployment(ctx, t, deployment); t.broken {
			return
		}
	}
}

// withoutReplaced leaves out an operator that was scaled to zero, if another one is meant to run.
func withoutReplaced(found []appsv1.Deployment) []appsv1.Deployment {
	stopped := func(d appsv1.Deployment) bool { return d.Spec.Replicas != nil && *d.Spec.Replicas == 0 }
	replaces := func(d appsv1.Deployment) bool { return !stopped(d) && !strings.Contains(d.Name, "webhook") }
	if slices.ContainsFunc(found, replaces) {
		return slices.DeleteFunc(found, stopped)
	}
	return found
}

func (v *verifier) followDeployment(ctx context.Context, t *trail, deployment appsv1.Deployment) {
	query := kube.Query{Type: kube.Pods, Namespace: deployment.Namespace, Labels: metav1.FormatLabelSelector(deployment.Spec.Selector)}
	pods, err := kube.ListAs[corev1.Pod](ctx, v.client, query)
	if !v.answered("the operator's pods", err) || slices.ContainsFunc(pods, kube.PodReady) || len(pods) == 0 && deployment.Status.ReadyReplicas > 0 {
		return
	}
	spec, logs := deployment.Spec.Template.Spec, []string(nil)
	if len(pods) == 0 {
		t.end("its operator has no pod", fmt.Sprintf("see kubectl describe -n %s deployment/%s", deployment.Namespace, deployment.Name))
	} else {
		pod := pods[0]
		spec, logs = pod.Spec, v.client.LogTail(ctx, pod)
		t.step("its pod %s is not ready: %s", pod.Name, kube.PodProblem(pod))
		t.steps = append(t.steps, logs...)
		t.end("its operator's pod is not ready: "+kube.PodProblem(pod), fmt.Sprintf("see kubectl logs -n %s %s --previous", pod.Namespace, pod.Name))
	}
	for _, container := range spec.Containers {
		mentions := strings.Join(slices.Concat(container.Command, container.Args, logs), " ")
		for _, mount := range container.VolumeMounts {
			i := slices.IndexFunc(spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == mount.Name && volume.ConfigMap != nil })
			if i < 0 {
				continue
			}
			source := spec.Volumes[i].ConfigMap
			if fault := v.configMapFault(ctx, deployment.Namespace, source, mount, mentions); fault != "" {
				t.end(fmt.Sprintf("its operator cannot start, and the ConfigMap %s/%s that it mounts at %s %s", deployment.Namespace, source.Name, mount.MountPath, fault),
					fmt.Sprintf("fill the ConfigMap in, then run kubectl rollout restart -n %s deployment/%s", deployment.Namespace, deployment.Name))
				return
			}
		}
	}
}

// configMapFault checks the keys that the pod projects, mounts alone, or names in its arguments or its log.
func (v *verifier) configMapFault(ctx context.Context, namespace string, source *corev1.ConfigMapVolumeSource, mount corev1.VolumeMount, mentions string) string {
	live, err := v.client.Get(ctx, kube.ConfigMaps, namespace, source.Name)
	optional := source.Optional != nil && *source.Optional
	switch {
	case !v.answered("the operator's ConfigMap", err) || live == nil && optional:
		return ""
	case live == nil:
		return "does not exist"
	}
	stored := kube.As[corev1.ConfigMap](live)
	data := merged(stored.Data, nil)
	for key, value := range stored.BinaryData {
		data[key] = string(value)
	}
	var keys []string
	for _, item := range source.Items {
		keys = append(keys, item.Key)
	}
	if len(keys) == 0 && mount.SubPath != "" {
		keys = []string{mount.SubPath}
	} else if len(keys) == 0 {
		for _, match := range regexp.MustCompile(regexp.QuoteMeta(path.Clean(mount.MountPath))+`/([\w.-]*\w)`).FindAllStringSubmatch(mentions, -1) {
			keys = append(keys, match[1])
		}
	}
	if len(keys) == 0 {
		keys = slices.Sorted(maps.Keys(data))
	}
	for _, key := range keys {
		if value, present := data[key]; !present {
			return "has no key " + key
		} else if strings.TrimSpace(value) == "" {
			return "has an empty key " + key
		}
	}
	if len(data) == 0 && !optional {
		return "is empty"
	}
	return ""
}
