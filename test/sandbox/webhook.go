package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"reflect"
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// ServeWebhook serves an admission handler over TLS on loopback.
func ServeWebhook(handle admission.HandlerFunc) (client admissionv1.WebhookClientConfig, stop func()) {
	server := httptest.NewTLSServer(&admission.Webhook{Handler: handle})
	bundle := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return admissionv1.WebhookClientConfig{URL: &server.URL, CABundle: bundle}, server.Close
}

func (s *Sandbox) startWebhooks(ctx context.Context, kinds map[string]managedKind) error {
	rules := func(operation admissionv1.OperationType) (rules []admissionv1.RuleWithOperations) {
		for _, kind := range kinds {
			rules = append(rules, admissionv1.RuleWithOperations{
				Operations: []admissionv1.OperationType{operation},
				Rule:       admissionv1.Rule{APIGroups: []string{kind.resource.Group}, APIVersions: []string{"*"}, Resources: []string{kind.resource.Resource}},
			})
		}
		return rules
	}
	defaulter, stopDefaulter := ServeWebhook(func(ctx context.Context, request admission.Request) admission.Response {
		project := request.Namespace
		if namespace, err := s.Kubernetes.CoreV1().Namespaces().Get(ctx, project, metav1.GetOptions{}); err == nil {
			project = cmp.Or(namespace.Annotations[prefix+"project-id"], project)
		}
		return addDefaults(request, kinds, project)
	})
	guard, stopGuard := ServeWebhook(func(_ context.Context, request admission.Request) admission.Response {
		return denyImmutable(request, kinds)
	})
	s.closers = append(s.closers, stopDefaulter, stopGuard)
	none, reviews := new(admissionv1.SideEffectClassNone), []string{"v1"}
	registry := s.Kubernetes.AdmissionregistrationV1()
	_, err := registry.ValidatingWebhookConfigurations().Create(ctx, &admissionv1.ValidatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "validating-webhook" + group},
		Webhooks: []admissionv1.ValidatingWebhook{{
			Name: "deny-immutable-field-updates" + group, ClientConfig: guard, Rules: rules(admissionv1.Update), SideEffects: none, AdmissionReviewVersions: reviews,
		}},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	_, err = registry.MutatingWebhookConfigurations().Create(ctx, &admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "mutating-webhook" + group},
		Webhooks: []admissionv1.MutatingWebhook{{
			Name: "container-annotation-handler" + group, ClientConfig: defaulter, Rules: rules(admissionv1.Create), SideEffects: none, AdmissionReviewVersions: reviews,
		}},
	}, metav1.CreateOptions{})
	if err != nil {
		return err
	}
	// The server takes a moment to load a new configuration.
	accounts := kinds["IAMServiceAccount"].resource
	probe := &unstructured.Unstructured{}
	probe.SetGroupVersionKind(accounts.GroupVersion().WithKind("IAMServiceAccount"))
	probe.SetName("probe")
	return wait.PollUntilContextTimeout(ctx, 50*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		admitted, err := s.Dynamic.Resource(accounts).Namespace(metav1.NamespaceDefault).Create(ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return err == nil && len(admitted.GetAnnotations()) > 0, nil
	})
}

func addDefaults(request admission.Request, kinds map[string]managedKind, project string) admission.Response {
	var object unstructured.Unstructured
	if err := object.UnmarshalJSON(request.Object.Raw); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	annotations := map[string]string{prefix + "management-conflict-prevention-policy": "none"}
	if _, bindsAnother := kinds[request.Kind.Kind].root.Properties["spec"].Properties["resourceRef"]; !bindsAnother {
		annotations[prefix+"project-id"] = project
	}
	maps.Copy(annotations, object.GetAnnotations())
	object.SetAnnotations(annotations)
	changed, err := json.Marshal(object.Object)
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	return admission.PatchResponseFromRaw(request.Object.Raw, changed)
}

func denyImmutable(request admission.Request, kinds map[string]managedKind) admission.Response {
	var before, after unstructured.Unstructured
	if before.UnmarshalJSON(request.OldObject.Raw) != nil || after.UnmarshalJSON(request.Object.Raw) != nil {
		return admission.Denied("unreadable object")
	}
	for _, key := range []string{prefix + "project-id", prefix + "state-into-spec"} {
		if old, set := before.GetAnnotations()[key]; set && old != after.GetAnnotations()[key] {
			return admission.Errored(http.StatusBadRequest, fmt.Errorf("annotation %s is immutable", key))
		}
	}
	oldSpec, newSpec := specOf(&before), specOf(&after)
	if oldSpec["resourceID"] == nil && newSpec["resourceID"] == after.GetName() { // the controller's own write
		oldSpec["resourceID"] = after.GetName()
	}
	if fields := frozenChanges(request.Kind.Kind, kinds[request.Kind.Kind].root, oldSpec, newSpec, false); len(fields) > 0 {
		return admission.Errored(http.StatusBadRequest, fmt.Errorf("cannot make changes to immutable field(s): %v; please refer to our troubleshooting doc: %s",
			fields, "https://cloud.google.com/config-connector/docs/troubleshooting"))
	}
	return admission.Allowed("")
}

func specOf(object *unstructured.Unstructured) map[string]any {
	if spec, _, _ := unstructured.NestedMap(object.Object, "spec"); spec != nil {
		return spec
	}
	return map[string]any{}
}

// The CRDs' descriptions are kept by hand, and are wrong about these fields.
var (
	frozenUnmarked = []string{
		"clusterRef", "instanceRef", "initialNodeCount", "maxPodsPerNode", "nodeConfig.serviceAccountRef",
		"networkRef", "subnetworkRef",
	}
	markedOnPools = []string{"nodeConfig.labels", "queuedProvisioning.enabled"}
)

func frozenChanges(kind string, root apiextensionsv1.JSONSchemaProps, before, after map[string]any, insideLists bool) []string {
	return slices.DeleteFunc(immutableChanges(root.Properties["spec"], "", before, after, insideLists), func(field string) bool {
		return kind == "ContainerNodePool" && slices.Contains(markedOnPools, field)
	})
}

// immutableChanges goes by the CRDs' own descriptions. The webhook does not look inside lists of objects; the controller does.
func immutableChanges(schema apiextensionsv1.JSONSchemaProps, path string, before, after any, insideLists bool) (fields []string) {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	oldMap, _ := before.(map[string]any)
	newMap, _ := after.(map[string]any)
	oldList, _ := before.([]any)
	newList, _ := after.([]any)
	marked := strings.HasPrefix(schema.Description, "Immutable.") && path != ""
	isListOfObjects := schema.Items != nil && schema.Items.Schema != nil && len(schema.Items.Schema.Properties) > 0
	switch {
	case slices.Contains(frozenUnmarked, path), marked && (before == nil || after == nil), marked && len(schema.Properties) == 0 && !isListOfObjects:
		return []string{path}
	case isListOfObjects && insideLists:
		for i := range min(len(oldList), len(newList)) {
			fields = append(fields, immutableChanges(*schema.Items.Schema, fmt.Sprintf("%s.%d", path, i), oldList[i], newList[i], true)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		fields = append(fields, immutableChanges(schema.Properties[name], strings.TrimPrefix(path+"."+name, "."), oldMap[name], newMap[name], insideLists)...)
	}
	return fields
}
