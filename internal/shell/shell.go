// Package shell writes the commands that kfgke suggests, so that they can be pasted.
package shell

import "strings"

// Word quotes a path for a command that the user may paste.
func Word(text string) string {
	if strings.ContainsAny(text, " \t'\"\\$`&|;<>()*?[]#~!{}") {
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return text
}
