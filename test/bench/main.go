// Command bench measures kfgke beside kustomize and kubectl, against the sandbox. docs/benchmark.md has the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kfgke/kfgke/test/sandbox"
)

const kinds = "containerclusters,containernodepools,iamserviceaccounts,iampolicymembers,services.serviceusage.cnrm.cloud.google.com,computeaddresses,computedisks,storagebuckets"

func main() {
	parts := flag.String("parts", "offline,cluster,reaction,order", "the parts to run")
	dir := flag.String("dir", "", "lay the fixtures out here, and keep them")
	flag.Parse()
	if *dir == "" {
		var err error
		*dir, err = os.MkdirTemp("", "kfgke-bench-")
		must(err)
		defer func() { _ = os.RemoveAll(*dir) }()
	}
	local := shell{dir: *dir, env: []string{"KFGKE_GCP=off", "HOME=" + *dir}}
	for _, clusters := range []int{1, 10} {
		writeFixture(filepath.Join(*dir, folder(clusters)), folder(clusters), clusters)
	}
	fmt.Println("| Work | Objects | kfgke | Peak memory | Beside | Its time | Ratio | Target |\n|---|---|---|---|---|---|---|---|")
	for _, part := range strings.Split(*parts, ",") {
		map[string]func(shell){"offline": offline, "cluster": onCluster, "reaction": reaction, "order": order}[part](local)
	}
}

func folder(clusters int) string { return fmt.Sprint("bench-", clusters*objectsPerCluster) }

func compare(s shell, work string, objects int, ours, beside string, target float64, theirs ...string) {
	our, their := median(func() time.Duration { return s.run(ours) }), median(func() time.Duration { return s.run(theirs...) })
	fmt.Printf("| %s | %d | %v | %s | %s | %v | %.3fx | %vx |\n", work, objects, our, s.peakMB(ours), beside, their, our.Seconds()/their.Seconds(), target)
}

func offline(s shell) {
	for i, clusters := range []int{1, 10} {
		path := folder(clusters)
		compare(s, "`check`", clusters*objectsPerCluster, "kfgke check "+path, "`kustomize build`", []float64{0.75, 1}[i], "kustomize build "+path)
	}
	var paths, builds []string
	for i := range 100 {
		path := fmt.Sprint("many-", i)
		writeFixture(filepath.Join(s.dir, path), path+"-project", 1)
		paths, builds = append(paths, path), append(builds, "kustomize build "+path)
	}
	compare(s, "`check` of 100 folders", 100*objectsPerCluster, "kfgke check "+strings.Join(paths, " "), "100 `kustomize build`", 0.25, builds...)
	fmt.Printf("| start-up (`version`) | | %v | | | | | 40ms |\n", median(func() time.Duration { return s.run("kfgke version") }))
}

// inSandbox runs a part with a management cluster of its own.
func inSandbox(s shell, options sandbox.Options, part func(shell, *sandbox.Sandbox)) {
	box, err := sandbox.Start(options)
	must(err)
	defer func() { must(box.Stop()) }()
	s.env = append(slices.Clone(s.env), "KUBECONFIG="+box.Kubeconfig)
	part(s, box)
}

func onCluster(s shell) {
	inSandbox(s, sandbox.Options{}, func(s shell, box *sandbox.Sandbox) {
		for _, clusters := range []int{1, 10} {
			path, objects := folder(clusters), clusters*objectsPerCluster
			must(box.AddNamespace(context.Background(), path))
			ours := " " + path + " --inventory bench"
			s.run("kfgke apply --yes" + ours)
			// kubectl gets the objects already rendered, and a namespace of its own.
			peer := path + "-peer"
			writeFixture(filepath.Join(s.dir, peer), peer, clusters)
			must(box.AddNamespace(context.Background(), peer))
			file := " -f " + peer + ".yaml"
			s.run("kustomize build "+peer+" -o "+peer+".yaml", "kubectl apply"+file, "kfgke wait "+peer+".yaml")

			compare(s, "`diff`, no change", objects, "kfgke diff --exit-code"+ours, "`kubectl diff`", 0.5, "kubectl diff"+file)
			compare(s, "`apply`, no change", objects, "kfgke apply --yes"+ours, "`kubectl apply`, `kubectl wait`", 0.1,
				"kubectl apply"+file, "kubectl wait --for condition=Ready --timeout 10m"+file)
			compare(s, "`wait`, all ready", objects, "kfgke wait"+ours, "`kubectl get`", 1.5, "kubectl get -n "+peer+" "+kinds)
		}
	})
}
