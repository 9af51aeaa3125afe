// Package shell writes the commands that kfgke suggests, so that they can be pasted.
package shell

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Word writes a path or a name as one argument, on one line. No quoting keeps a leading dash
// from being read as a flag, so such a text is taken for a path and gets "./" before it.
func Word(text string) string {
	if strings.HasPrefix(text, "-") && text != "-" {
		text = "./" + text
	}
	switch {
	case strings.ContainsFunc(text, unprintable):
		return escaped(text)
	case text == "" || text[0] == '=' || strings.ContainsFunc(text, special): // zsh expands =NAME
		return quoted(text)
	}
	return text
}

func special(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:@%+=,", r)
}

func unprintable(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) }

func quoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

// escaped spells out what a terminal would not show. Every sh has printf, but only newer ones
// have $'...', so that serves just for the final newlines, which "$(...)" drops.
func escaped(text string) string {
	body := strings.TrimRight(text, "\n")
	var format strings.Builder
	for _, b := range []byte(body) {
		if b < ' ' || b > '~' || strings.IndexByte(`%\'!`, b) >= 0 {
			fmt.Fprintf(&format, `\%03o`, b)
		} else {
			format.WriteByte(b)
		}
	}
	return `"$(printf '` + format.String() + `')"` + strings.Repeat(`$'\n'`, len(text)-len(body))
}
