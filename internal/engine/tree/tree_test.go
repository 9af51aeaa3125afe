package tree_test

import (
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/kfgke/kfgke/internal/engine/tree"
	"github.com/kfgke/kfgke/test/kit"
)

func parse(t *testing.T, text string) (value any) {
	kit.Must(t, yaml.Unmarshal([]byte(text), &value))
	return tree.Of(value)
}

func TestCompareListsTheLeavesThatDiffer(t *testing.T) {
	for _, c := range []struct{ before, after, want string }{
		{"{a: 1, b: {c: x}}", "{a: 1, b: {c: x}}", ""},
		{"{a: 1}", "{b: {c: x}}", `a: 1 > (unset); b.c: (unset) > "x"`},
		{"{l: [a, b]}", "{l: [b]}", `l: ["a","b"] > ["b"]`},
		{"{l: [{key: a, v: 1}]}", "{l: [{key: b}, {key: a, v: 1}]}", `l[0].key: (unset) > "b"`},
		{"{l: [{name: a}, {name: b, v: 1}]}", "{l: [{name: b, v: 2}]}", `l[0].name: "a" > (unset); l[0].v: 1 > 2`},
		{"{l: [{name: a}, {name: b}]}", "{l: [{name: b}, {name: a}]}", `l[0].name: "a" > "b"; l[1].name: "b" > "a"`},
	} {
		var got []string
		for _, leaf := range tree.Compare(parse(t, c.before), parse(t, c.after)) {
			got = append(got, fmt.Sprintf("%s: %s > %s", leaf.Path, tree.Show(leaf.From), tree.Show(leaf.To)))
		}
		if strings.Join(got, "; ") != c.want {
			t.Errorf("%s to %s: got %q, want %q", c.before, c.after, got, c.want)
		}
	}
}

func TestALiveTreeMayHoldMoreFieldsButNotMoreItems(t *testing.T) {
	const wanted = "{a: 1, l: [{k: x}]}"
	for live, want := range map[string]string{
		"{a: 1, b: 2, l: [{k: x, filled: y}]}": "", "{a: 2, l: [{k: x}]}": "a", "{a: 1, l: [{k: x}, {k: y}]}": "l",
	} {
		if got, _ := tree.FirstMissing(parse(t, wanted), parse(t, live)); got != want {
			t.Errorf("%s: got %q, want %q", live, got, want)
		}
	}
}
