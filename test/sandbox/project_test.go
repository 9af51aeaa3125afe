package sandbox_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/yaml"

	"github.com/kfgke/kfgke/test/kit"
	"github.com/kfgke/kfgke/test/sandbox"
)

var projects atomic.Int32

// project is a namespace that one test has to itself. Its methods take objects as KIND/NAME.
type project struct {
	*testing.T
	*sandbox.Sandbox
	name string
}

func newProject(t *testing.T) *project {
	t.Parallel()
	p := &project{T: t, Sandbox: sharedSandbox(t), name: fmt.Sprint("habits-", projects.Add(1))}
	kit.Must(t, p.AddNamespace(t.Context(), p.name))
	return p
}

func (p *project) locate(object string) (objects dynamic.ResourceInterface, name string) {
	kind, name, _ := strings.Cut(object, "/")
	return p.Dynamic.Resource(p.Controller.Resource(kind)).Namespace(p.name), name
}

func (p *project) id(object string) sandbox.ID {
	kind, name, _ := strings.Cut(object, "/")
	return sandbox.ID{Project: p.name, Kind: kind, Name: name}
}

// create makes an object from the YAML of its body, and waits until it is ready.
func (p *project) create(object, body string) {
	p.Helper()
	made, kind := &unstructured.Unstructured{}, p.id(object).Kind
	kit.Must(p, yaml.Unmarshal([]byte(strings.ReplaceAll(body, "$PROJECT", p.name)), &made.Object))
	objects, name := p.locate(object)
	made.SetGroupVersionKind(p.Controller.Resource(kind).GroupVersion().WithKind(kind))
	made.SetName(name)
	_, err := objects.Create(p.Context(), made, metav1.CreateOptions{})
	kit.Must(p, err)
	p.reaches(object, "UpToDate")
}

func (p *project) patch(object, body string) { kit.Must(p, p.tryPatch(object, body)) }

func (p *project) tryPatch(object, body string) error {
	data, err := yaml.YAMLToJSON([]byte(body))
	kit.Must(p, err)
	objects, name := p.locate(object)
	_, err = objects.Patch(p.Context(), name, types.MergePatchType, data, metav1.PatchOptions{})
	return err
}

func (p *project) delete(object string) {
	objects, name := p.locate(object)
	kit.Must(p, objects.Delete(p.Context(), name, metav1.DeleteOptions{}))
}

// get returns nil for an object that is gone.
func (p *project) get(object string) *unstructured.Unstructured {
	objects, name := p.locate(object)
	found, err := objects.Get(p.Context(), name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil
	}
	kit.Must(p, err)
	return found
}

// field prints one field of an object.
func (p *project) field(object, path string) string {
	value, _, _ := unstructured.NestedFieldNoCopy(p.get(object).Object, strings.Split(path, ".")...)
	return fmt.Sprint(value)
}

// reason is that of the Ready condition at the object's generation, or "gone".
func (p *project) reason(object string) string {
	found := p.get(object)
	if found == nil {
		return "gone"
	}
	observed, _, _ := unstructured.NestedInt64(found.Object, "status", "observedGeneration")
	conditions, _, _ := unstructured.NestedSlice(found.Object, "status", "conditions")
	if len(conditions) == 0 || observed != found.GetGeneration() {
		return ""
	}
	return fmt.Sprint(conditions[0].(map[string]any)["reason"])
}

func (p *project) reaches(object, reason string) {
	p.Helper()
	p.eventually(object+" is "+reason, func() bool { return p.reason(object) == reason })
}

func (p *project) eventually(what string, holds func() bool) {
	p.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("it never happened that %s", what)
		}
	}
}

func (p *project) want(what string, got any, want string) {
	p.Helper()
	if got := strings.ReplaceAll(fmt.Sprint(got), p.name, "P"); got != want {
		p.Errorf("%s: got %s, want %s", what, got, want)
	}
}
