package e2e

import (
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/fn/runtime/runtimeutil"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kfgke/kfgke/test/kit"
)

// validate runs the Kptfile's validator over a folder through kyaml's function runner, as kpt does.
func (u *user) validate(dir string) (results []framework.Result, err error) {
	kptfile, readErr := yaml.ReadFile(kit.Root("kpt", "Kptfile"))
	kit.Must(u, readErr)
	line, readErr := kptfile.GetString("pipeline.validators[0].exec")
	kit.Must(u, readErr)
	items, readErr := kio.LocalPackageReader{PackagePath: u.path(dir), MatchFilesGlob: []string{"*.yaml", "Kptfile"}}.Read()
	kit.Must(u, readErr)
	u.write(".results.yaml", "[]")
	runner := runtimeutil.FunctionFilter{GlobalScope: true, ResultsFile: u.path(".results.yaml"), Run: func(in io.Reader, out io.Writer) error {
		p := u.prepare(binary(), strings.Fields(line)[1:]...)
		p.command.Stdin, p.command.Stdout = in, out
		return p.command.Run()
	}}
	returned, err := runner.Filter(items)
	if len(returned) != len(items) {
		u.Fatalf("%d items went in, and %d came out: %v", len(items), len(returned), err)
	}
	for i := range items {
		if items[i].GetName() != returned[i].GetName() || items[i].Field("spec").Value.MustString() != returned[i].Field("spec").Value.MustString() {
			u.Errorf("an item changed:\n%s\n%s", items[i].MustString(), returned[i].MustString())
		}
	}
	kit.Must(u, yaml.Unmarshal([]byte(u.read(".results.yaml")), &results))
	return results, err
}

func TestTheKptPackage(t *testing.T) {
	u := newUser(t)
	kit.Must(t, os.CopyFS(u.path("package"), os.DirFS(kit.Root("kpt"))))
	u.json(1, "check package").finds("placeholder")
	u.write("package/setters.yaml", strings.ReplaceAll(u.read("package/setters.yaml"), "PROJECT_ID", u.project))
	u.run(0, "check package --strict")
	u.run(0, "apply package --yes").says("22 ready")

	u.run(0, "render package --out-dir rendered")
	if results, err := u.validate("rendered"); err != nil {
		t.Errorf("%v: %v", err, results)
	}
	u.write("rendered/pool.yaml", poolYAML("other")+"    spot: true\n    preemptible: true\n")
	results, err := u.validate("rendered")
	if err == nil || !slices.ContainsFunc(results, func(r framework.Result) bool {
		return r.Severity == framework.Error && r.Tags["rule"] == "spot-and-preemptible" && r.File.Path == "pool.yaml" && r.ResourceRef.Name == "other" && r.Field != nil
	}) {
		t.Errorf("%v: %v", err, results)
	}
}
