package e2e

import (
	"strings"
	"testing"

	"github.com/kfgke/kfgke/test/sandbox"
)

func TestAReleasedObjectIsLeftWhole(t *testing.T) {
	u := newUser(t).withoutGoogle().withDatabase().withGrant()
	u.write("anchor.yaml", anchorYAML)
	u.provisioned()
	for _, file := range strings.Fields("cluster main gpu instance runs root bucket account grant") {
		u.remove(file + ".yaml")
	}
	u.kubectl("label containercluster kubeflow kfgke.dev/inventory-")
	for _, flags := range []string{"", " --prune", " --prune"} {
		u.run(0, "apply --yes --inventory kubeflow"+flags)
	}
	u.wantLost()
	u.json(0, "diff --inventory kubeflow").plans()
}

func TestAReleasedAccountKeepsItsRolesUnlessTheyAreNamed(t *testing.T) {
	for flags, lost := range map[string]int{"": 0, " --allow-delete IAMPolicyMember/reads": 1} {
		t.Run(flags, func(t *testing.T) {
			u := newUser(t).withoutGoogle().withGrant().provisioned()
			u.remove("account.yaml")
			u.remove("grant.yaml")
			u.kubectl("label iamserviceaccount reader kfgke.dev/inventory-")
			if u.run(0, "apply --yes --prune"+flags); len(box.Cloud.Gone(u.project)) != lost {
				t.Errorf("the cloud lost %v", box.Cloud.Gone(u.project))
			}
		})
	}
}

func TestAnObjectIsFoundAtAVersionThatIsNotServedYet(t *testing.T) {
	u := newUser(t).withoutGoogle()
	u.write("anchor.yaml", anchorYAML)
	u.write("crd.yaml", gadgetsYAML("size: {type: integer}"))
	u.run(0, "apply --yes --inventory ours")
	theirs := u.otherFolder()
	theirs.write("gadget.yaml", gadgetYAML)
	theirs.run(0, "apply --yes --inventory theirs")

	u.edit("crd.yaml", "  versions:\n", "  versions:\n    - {name: v2, served: true, storage: false, "+
		"schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}\n")
	u.write("gadget.yaml", strings.Replace(gadgetYAML, "/v1", "/v2", 1))
	u.refuses("apply --yes --inventory ours", "inventory-conflict", "theirs")
	theirs.kubectl("label -f gadget.yaml kfgke.dev/inventory-")
	u.run(0, "apply --yes --inventory ours"+bounded).hides("create")
}

func TestAPartNoticesWhatBecomesOfAParentOutsideIt(t *testing.T) {
	u := newUser(t).withoutGoogle().provisioned()
	part := u.otherFolder()
	part.write("extra.yaml", poolYAML("extra"))
	part.run(0, "apply --yes extra.yaml")
	part.run(0, "status extra.yaml")
	u.kubectl("delete containercluster kubeflow")
	part.json(3, "status extra.yaml").finds("dependency-missing", "ContainerCluster/kubeflow")

	awaitNextSecond()
	u.run(0, "apply --yes")
	part.run(4, "status extra.yaml")
	part.run(0, "apply --yes extra.yaml")
	u.wantInCloud(true, kindPool, "extra")
}

func TestAPartFindsTheInventoryOfItsCluster(t *testing.T) {
	u := newUser(t).withoutGoogle().manifests()
	u.run(0, "apply --yes --inventory older")
	u.write("extra.yaml", poolYAML("extra"))
	u.run(0, "apply --yes extra.yaml")
	u.json(0, "apply --yes --inventory older").plans()
}

func TestAnInventoryCanBeNamedWithItsNamespace(t *testing.T) {
	u := newUser(t).withoutGoogle()
	u.write("a.yaml", anchorYAML)
	u.write("b.yaml", strings.Replace(anchorYAML, "$PROJECT", u.otherProject().project, 1))
	u.run(0, "apply --yes --inventory $PROJECT")
	u.remove("a.yaml")
	named := "--inventory " + u.project + "/" + u.project
	u.refuses("apply --yes --prune --inventory $PROJECT", "inventory-conflict", named)
	u.json(0, "apply --yes --prune "+named).plans("delete anchor")
	u.refuses("diff --inventory /x", "inventory-id")
}

func TestALostInventoryIsNotLostInSilence(t *testing.T) {
	u := newUser(t).withoutGoogle().provisioned()
	u.kubectl("delete configmap kfgke-inventory-kubeflow")
	u.remove("gpu.yaml")
	u.json(0, "apply --yes --prune").finds("not-ours", "warning", "ContainerNodePool/gpu")
	u.wantLost()
}

func TestAFoldersDeleteNamesThePartsThatItKeeps(t *testing.T) {
	u := newUser(t).withoutGoogle().provisioned()
	part := u.otherFolder()
	part.write("ip.yaml", cloudObject("compute/ComputeAddress", "ingress", "location: global"))
	part.run(0, "apply --yes ip.yaml --inventory kubeflow")
	u.run(0, "delete --yes").says("ingress (kept")
	u.wantInCloud(true, "ComputeAddress", "ingress")
	u.otherFolder().run(0, "delete --yes --inventory $PROJECT/kubeflow")
	u.wantInCloud(false, "ComputeAddress", "ingress")
}

func TestAFailureOfWhatKubectlAppliedIsRemembered(t *testing.T) {
	u := newUser(t).withoutGoogle().provisioned()
	u.edit("gpu.yaml", "name: gpu", "name: gpu2")
	u.misbehave(sandbox.Trouble{Kind: kindPool, Name: "gpu2", Call: "create", Message: errorState, Leaves: true})
	u.kubectl("apply -f gpu.yaml")
	u.shows("containernodepool/gpu2", "UpToDate")
	u.run(3, "status")
	u.kubectl("delete events --all")
	u.run(3, "apply --yes --prune"+bounded)
	u.wantLost()
}

func TestAnyonesLabelWakesAnObject(t *testing.T) {
	u := newUser(t).withoutGoogle().provisioned()
	u.kubectl("annotate -f cluster.yaml cnrm.cloud.google.com/deletion-policy=abandon")
	u.kubectl("delete -f cluster.yaml")
	awaitNextSecond()
	u.kubectl("apply -f cluster.yaml")
	u.shows("containercluster/kubeflow", "UpToDate")
	u.json(4, "wait --stall-after 1s").finds("not-applied", "label")
	u.kubectl("label containernodepools --all kfgke.dev/woken=1")
	u.run(0, "wait"+bounded)
}
