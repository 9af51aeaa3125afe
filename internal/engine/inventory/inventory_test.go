package inventory_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/kfgke/kfgke/internal/engine/inventory"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/test/kit"
)

var (
	home     = inventory.Home{ID: "kubeflow", Namespace: "team"}
	settings = kube.Ref{ID: manifest.NewID("v1", "ConfigMap", "team", "settings"), APIVersion: "v1"}
)

func live(t *testing.T, text string) (o *kube.Object) {
	kit.Must(t, json.Unmarshal([]byte(text), &o))
	return o
}

func empty(t *testing.T) *inventory.Inventory {
	opened, err := home.Open(nil)
	kit.Must(t, err)
	return opened
}

func TestAnInventoryOwnsOnlyTheVeryObjectThatItApplied(t *testing.T) {
	held := empty(t)
	held.Record(settings, "one", false)
	const ours = `"labels": {"kfgke.dev/inventory": "kubeflow"}`
	const elsewhere = `, "annotations": {"kfgke.dev/inventory-namespace": "far"}`
	for metadata, want := range map[string]struct {
		owns  bool
		owner string
	}{
		`"uid": "one", ` + ours:             {true, ""},
		`"uid": "two", ` + ours:             {false, ""},
		`"uid": "one"`:                      {false, ""},
		`"uid": "one", ` + ours + elsewhere: {false, "far/kubeflow"},
		`"uid": "one", "labels": {"kfgke.dev/inventory": "other"}`: {false, "other"},
	} {
		o := live(t, `{"apiVersion": "v1", "kind": "ConfigMap",
			"metadata": {"name": "settings", "namespace": "team", `+metadata+`}}`)
		if owns, owner := held.Owns(o), held.OtherOwner(o, inventory.Namesakes{}); owns != want.owns || owner != want.owner {
			t.Errorf("%s: got %v and %q", metadata, owns, owner)
		}
	}
}

func TestAnObjectIsAPartsOnlyUntilAWholeAppliesIt(t *testing.T) {
	held := empty(t)
	for i, step := range []struct{ byPart, isPart bool }{{true, true}, {true, true}, {false, false}, {true, false}} {
		if held.Record(settings, "one", step.byPart); held.Entries[settings.ID].Part != step.isPart {
			t.Errorf("step %d: want %v", i, step.isPart)
		}
	}
}

func TestAFailedCreateIsHeldAgainstOneUID(t *testing.T) {
	held := empty(t)
	held.Record(settings, "one", false)
	held.NoteFailedCreate(settings.ID, "one", "broken")
	held.NoteFailedCreate(settings.ID, "two", "")
	if held.Record(settings, "one", false); held.Entries[settings.ID].FailedCreate != "broken" {
		t.Error("it is forgotten")
	}
	if held.Record(settings, "two", false); held.Entries[settings.ID].FailedCreate != "" {
		t.Error("it is held against a new object")
	}
}

func TestOnlyAKnownFormatOpens(t *testing.T) {
	const entry = `"objects": [{"apiVersion": "v1", "kind": "ConfigMap", "name": "a", "suspect": "broken"}]`
	for stored, opens := range map[string]bool{
		`{"format": 1, ` + entry + `}`: true, `{"format": 2, ` + entry + `}`: true, `{"format": 3, ` + entry + `}`: false,
		`{` + entry + `}`: false, `{"format": 1,`: false,
	} {
		opened, err := home.Open(live(t, fmt.Sprintf(`{"data": {"inventory.json": %q}}`, stored)))
		if whole := err == nil && opened.Sorted()[0].FailedCreate == "broken"; whole != opens {
			t.Errorf("%s: %v", stored, err)
		}
	}
}

func TestThereIsRoomForThousandsAndARefusalBeyond(t *testing.T) {
	for count, fits := range map[int]bool{6500: true, 60000: false} {
		refs := make([]kube.Ref, count)
		for i := range refs {
			refs[i] = settings
			refs[i].Name = fmt.Sprint("settings-of-the-notebook-", i)
		}
		if err := empty(t).CheckRoom(refs); (err == nil) != fits {
			t.Errorf("%d objects: %v", count, err)
		}
	}
}
