package shell_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/kfgke/kfgke/internal/shell"
)

func TestAShellReadsAWordBackAsOneArgument(t *testing.T) {
	for _, text := range []string{
		"", "my cluster", "it's", `a"b\c`, "$HOME", "a;b", "*", "~", "#x", "{a,b}", "^x", "=x",
		"two\nlines", "tab\t100%'s", "\x1b[2J", "no\u00a0break", "\xff", "größe",
	} {
		word := shell.Word(text)
		out, err := exec.Command("sh", "-c", "set -- "+word+`; printf '%s:%s' "$#" "$1"`).Output()
		if err != nil || string(out) != "1:"+text || strings.ContainsAny(word, "\n\t\x1b") {
			t.Errorf("%q is written %s and read as %q: %v", text, word, out, err)
		}
	}
}

func TestOnlyWhatNeedsItIsChanged(t *testing.T) {
	for text, want := range map[string]string{
		"envs/prod-1": "envs/prod-1", "gke_p_us:x@y": "gke_p_us:x@y", "-": "-", "-x": "./-x", "-a b": "'./-a b'",
		"a\n": `"$(printf 'a')"$'\n'`,
	} {
		if got := shell.Word(text); got != want {
			t.Errorf("%q is written %s, want %s", text, got, want)
		}
	}
}
