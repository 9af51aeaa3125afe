package check_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kfgke/kfgke/internal/check/fix"
	"github.com/kfgke/kfgke/test/kit"
)

// mends pairs lines of a pool's nodeConfig with what --fix makes of them.
var mends = [][2]string{
	{"    serviceAccountRef:\n      name: vm@demo-project.iam.gserviceaccount.com  # the nodes' é\n", "    serviceAccountRef:\n      external: vm@demo-project.iam.gserviceaccount.com  # the nodes' é\n"},
	{"    taint: [{key: a, value: b, effect: 'PreferNoSchedule'}]\n", "    taint: [{key: a, value: b, effect: 'PREFER_NO_SCHEDULE'}]\n"},
	{"    spot: \"false\"\n", "    spot: false\n"},
	{"    labels: {size: 1.30, count: 2}\n", "    labels: {size: \"1.30\", count: \"2\"}\n"},
	{"\n    # untouched\n    diskSizeGb:   50\n", "\n    # untouched\n    diskSizeGb:   50\n"},
}

func fixAll(t testing.TB, path string) int {
	fixed, err := fix.Apply(checkPath(t, path).Findings)
	kit.Must(t, err)
	return len(fixed)
}

func TestFixKeepsLayoutAndIsIdempotent(t *testing.T) {
	kit.Property(t, 40, func(r *rapid.T) {
		before := strings.Replace(cluster, "metadata:\n", "metadata:\n  clusterName: a/b/c\n", 1) + "  minMasterVersion: 1.40\n---\n" + pool
		after := cluster + "  minMasterVersion: \"1.40\"\n---\n" + pool
		for _, mend := range rapid.SliceOfDistinct(rapid.SampledFrom(mends), rapid.ID).Draw(r, "mends") {
			before, after = before+mend[0], after+mend[1]
		}
		mark, ending := rapid.SampledFrom([]string{"", "\uFEFF"}).Draw(r, "mark"), rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(r, "ending")
		saved := func(text string) string { return mark + strings.ReplaceAll(text, "\n", ending) }
		path := oneFile(t, saved(before))
		fixAll(t, path)
		if got := kit.Read(t, path); got != saved(after) {
			r.Fatalf("got:\n%s", got)
		}
		if again := fixAll(t, path); again != 0 {
			r.Fatalf("a second run made %d edits", again)
		}
	})
}

func TestFixKeepsALinkAndThePermissions(t *testing.T) {
	target := oneFile(t, cluster+"---\n"+pool+mends[0][0])
	link := filepath.Join(t.TempDir(), "link.yaml")
	kit.Must(t, os.Chmod(target, 0o600))
	kit.Must(t, os.Symlink(target, link))
	fixAll(t, link)
	linkInfo, _ := os.Lstat(link)
	info, _ := os.Stat(target)
	if linkInfo.Mode().IsRegular() || info.Mode().Perm() != 0o600 || !strings.Contains(kit.Read(t, target), "external:") {
		t.Errorf("link %v, file %v:\n%s", linkInfo.Mode(), info.Mode(), kit.Read(t, target))
	}
}

func TestSilencing(t *testing.T) {
	base := cluster + "---\n" + pool
	for name, c := range map[string]struct {
		text   string
		ignore []string
		fails  bool
	}{
		"not silenced":      {text: base + "    diskSizeGb: 5\n", fails: true},
		"by flag":           {text: base + "    diskSizeGb: 5\n", ignore: []string{"disk-size"}},
		"on the line":       {text: base + "    diskSizeGb: 5 # kfgke:ignore gpu-zone, disk-size\n"},
		"on the line above": {text: base + "    # kfgke:ignore disk-size\n    diskSizeGb: 5\n"},
		"another rule":      {text: base + "    diskSizeGb: 5 # kfgke:ignore gpu-zone\n", fails: true},
		"another line":      {text: base + "    spot: false # kfgke:ignore disk-size\n    diskSizeGb: 5\n", fails: true},
		"an unread file":    {text: base + "  [\n", ignore: []string{"yaml-syntax"}, fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			log := checkPath(t, oneFile(t, c.text), c.ignore...)
			listed := len(log.Skipped) > 0 && log.Skipped[len(log.Skipped)-1].Check == "disk-size"
			if log.Failed() != c.fails || listed == c.fails {
				t.Errorf("skipped %v, findings:%s", log.Skipped, kit.Describe(log.Findings))
			}
		})
	}
}
