package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/kfgke/kfgke/test/kit"
)

// link puts a symbolic link in place of whatever has the name.
func (u *user) link(name, target string) {
	u.remove(name)
	kit.Must(u, os.Symlink(target, u.path(name)))
}

func TestABrokenLinkInTheSourceIsAnError(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"gpu.yaml", "pools", "pools.d", "kustomization.yaml", "kfgke.yaml", "Kptfile", ".krmignore",
		"more/pool.json", "more/Kustomization", "more/Kptfile",
	} {
		for fault, target := range map[string]string{"dangling": "moved", "looping": name[strings.Index(name, "/")+1:]} {
			t.Run(name+" "+fault, func(t *testing.T) {
				u := offlineUser(t).manifests()
				u.write("more/bucket.yaml", bucketYAML)
				u.link(name, target)
				u.json(1, "render --ignore file-unreadable").finds("file-unreadable", name)
				u.remove(name)
				u.run(0, "render")
			})
		}
	}
}

func TestABrokenLinkInAClustersFolderIsAnError(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"c/base", "c/kfgke.yaml", "c/kustomization.yaml"} {
		u := offlineUser(t)
		u.run(0, initLine)
		u.link(name, "moved")
		u.json(1, "check c").finds("file-unreadable", name, "moved")
	}
}

func TestABrokenLinkOutsideTheSourceIsNoError(t *testing.T) {
	t.Parallel()
	u := offlineUser(t).manifests()
	u.write(".krmignore", "old.yaml\nbuild/\n")
	for _, name := range []string{"README.md", "LICENSE", "run.sh", ".hidden.yaml", "old.yaml", "build"} {
		u.link(name, "moved")
	}
	if rendered := u.json(0, "render"); len(rendered.Findings) > 0 {
		t.Error(rendered.text())
	}
	u.write("kustomization.yaml", "resources: [cluster.yaml, main.yaml, gpu.yaml]\n")
	u.link("unlisted.yaml", "moved")
	u.link("result", "moved")
	u.json(0, "render").finds("file-unreadable", "warning", "unlisted.yaml")
}

func TestAMovedManifestIsNotPruned(t *testing.T) {
	u := newUser(t).manifests()
	u.shell("mkdir .shared && mv gpu.yaml .shared/")
	u.link("gpu.yaml", ".shared/gpu.yaml")
	u.run(0, "apply --yes")
	u.shell("mv .shared .common")
	u.unchangedBy(func() { u.json(1, "apply --yes --prune").finds("file-unreadable", "gpu.yaml") })
	u.link("gpu.yaml", ".common/gpu.yaml")
	u.json(0, "apply --yes --prune").plans()
	u.wantInCloud(true, kindPool, "gpu")
}

func TestASuggestedCommandCanBePasted(t *testing.T) {
	t.Parallel()
	for _, folder := range []string{"my cluster", "it's $HOME", "-dash", "two\nlines"} {
		u := offlineUser(t)
		u.run(0, initLine)
		u.edit("c/kfgke.yaml", "maxNodes: 8", "maxNodes: 9")
		kit.Must(t, os.Rename(u.path("c"), u.path(folder)))
		checking := u.prepare(binary(), "check", "./"+folder, "-o", "json")
		kit.Must(t, checking.command.Start())
		fix := checking.exits(0).finds("base-stale").Fix
		u.shell(strings.TrimSuffix(strings.TrimPrefix(fix, "run "), ", and commit the result"))
		kit.Must(t, os.Rename(u.path(folder), u.path("c")))
		u.run(0, "generate c --check")
	}
	u := offlineUser(t)
	u.write("my chart/Chart.yaml", "name: chart\n")
	u.shell("! kfgke check 'my chart'").says("helm template 'my chart' |")
}

const (
	renderOut = "render src --out-dir out"
	gpuFile   = "out/containernodepool_p_gpu.yaml"
)

// rendered writes a cluster and two pools to src, and renders them to out.
func (u *user) rendered() *user {
	u.project = "p"
	u.manifests().shell("mkdir src && mv *.yaml src")
	u.run(0, renderOut)
	return u
}

func TestOutDirLosesOnlyTheFileOfADroppedObject(t *testing.T) {
	t.Parallel()
	u := offlineUser(t).rendered()
	u.write("out/mine.yaml", bucketYAML)
	u.write("out/copy.yaml", u.read(gpuFile))
	u.remove("src/gpu.yaml")
	u.run(0, renderOut)
	const want = "containercluster_p_kubeflow.yaml\ncontainernodepool_p_main.yaml\ncopy.yaml\nmine.yaml\n"
	if got := u.shell("ls -A out").text(); got != want {
		t.Errorf("the folder holds:\n%s", got)
	}
	u.run(0, "render out").says("name: main", "name: artifacts")
}

func TestOutDirKeepsAndNamesWhatIsNotItsToRemove(t *testing.T) {
	t.Parallel()
	u := offlineUser(t).rendered()
	u.write("other/bucket.yaml", bucketYAML)
	u.json(0, "render other --out-dir out").finds("leftover-file", "info", `"../src"`)
	u.add(gpuFile, "# mine now\n")
	u.remove("src/gpu.yaml")
	u.run(0, renderOut).says(gpuFile, "edited")
	u.run(0, "render out").says("name: gpu", "name: main", "name: artifacts")
}

func TestOutDirIsLeftAsItWasWhenAFileCannotBeWritten(t *testing.T) {
	t.Parallel()
	u := offlineUser(t).rendered()
	u.remove("src/gpu.yaml")
	u.edit("src/cluster.yaml", "initialNodeCount: 1", "initialNodeCount: 2")
	u.write("src/z.yaml", poolYAML("z"))
	u.write("out/containernodepool_p_z.yaml/keep", "")
	const snapshot = "find out -type f | sort | xargs cksum; find out | sort"
	before := u.shell(snapshot).text()
	u.json(1, renderOut).finds("file-unwritable", "containernodepool_p_z.yaml")
	if after := u.shell(snapshot).text(); after != before {
		t.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}
