package manifest

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Lines are judged by their text, since the file may not parse, or not say what was meant.
var (
	secretDocument = regexp.MustCompile(
		`(?im):\s*["']?secrets?["']?\s*($|[,}#])|secret_?gen|string_?data|\bliterals\b|\bOpaque\b|` +
			`\b(?-i:path)"?:\s*["']?/data(/|["']?\s*($|[,}]))`)
	keyOnLine   = regexp.MustCompile(`([\w-]+)["']?\s*[:=]|(?:name|key)["']?\s*:\s*["']?([\w.-]+)|(--?[\w-]+)`)
	wordOnLine  = regexp.MustCompile(`[\w-]+`)
	valueOnLine = regexp.MustCompile(`(?i)^[\s-]*["']?value["']?\s*:`)
	leadingKey  = regexp.MustCompile(`^[\s-]*["']?[\w./-]+["']?:(\s|$)`)
)

// Lines tells which lines of a file could hold a secret.
type Lines struct {
	Text []string
	// MentionSecret reports whether anything in the file hints at a secret.
	MentionSecret func() bool
	// secretDocuments keeps the verdict on each document, by its first line.
	secretDocuments map[int]bool
}

// LinesOf splits a file.
func LinesOf(data []byte) *Lines {
	text := string(Unix(data))
	mention := sync.OnceValue(func() bool {
		return secretDocument.MatchString(text) || slices.ContainsFunc(wordOnLine.FindAllString(text, -1), IsSecretKey)
	})
	return &Lines{Text: strings.Split(text, "\n"), MentionSecret: mention, secretDocuments: map[int]bool{}}
}

// IsSecret reports whether a line, counted from 1, could hold a secret.
func (l *Lines) IsSecret(number int) bool {
	lines, i := l.Text, number-1
	if i < 0 || i >= len(lines) {
		return false
	}
	if namesSecret(lines[i]) || l.inSecretDocument(i) {
		return true
	}
	// The name of a variable stands before or after its value, and a flag before its argument.
	isValue, isItem := valueOnLine.MatchString(lines[i]), !leadingKey.MatchString(lines[i])
	namedBefore, namedAfter := i > 0 && namesSecret(lines[i-1]), i+1 < len(lines) && namesSecret(lines[i+1])
	if (isValue || isItem) && namedBefore || isValue && namedAfter {
		return true
	}
	parent := parentOf(lines, i)
	for ; parent >= 0 && !namesSecret(lines[parent]); parent = parentOf(lines, parent) {
		if valueOnLine.MatchString(lines[parent]) {
			return l.IsSecret(parent + 1)
		}
	}
	return parent >= 0
}

// HideLine keeps only the key of a line.
func HideLine(line string) string {
	key := leadingKey.FindString(line)
	if strings.TrimSpace(line[len(key):]) == "" {
		return line
	}
	return key + Hidden
}

func namesSecret(line string) bool {
	return slices.ContainsFunc(keyOnLine.FindAllStringSubmatch(line, -1), func(match []string) bool {
		return slices.ContainsFunc(match[1:], IsSecretKey)
	}) || IsSecretKey(strings.Trim(line, "\"': \r\n"))
}

func (l *Lines) inSecretDocument(i int) bool {
	start, end := i, i+1
	for start > 0 && !strings.HasPrefix(l.Text[start], "---") {
		start--
	}
	if _, judged := l.secretDocuments[start]; !judged {
		for end < len(l.Text) && !strings.HasPrefix(l.Text[end], "---") {
			end++
		}
		l.secretDocuments[start] = secretDocument.MatchString(strings.Join(l.Text[start:end], "\n"))
	}
	return l.secretDocuments[start]
}

// parentOf returns the nearest line above that is indented less, or -1. A list's dash counts as indentation.
func parentOf(lines []string, i int) int {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t-")) }
	for above := i - 1; above >= 0; above-- {
		text := strings.TrimSpace(lines[above])
		if text != "" && text[0] != '#' && indent(lines[above]) < indent(lines[i]) {
			return above
		}
	}
	return -1
}
