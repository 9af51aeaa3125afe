package report

import (
	"os"
	"strconv"
	"strings"
	"unicode"

	"github.com/kfgke/kfgke/internal/manifest"
)

// maxLine bounds one line of output, in characters.
const maxLine = 1500

// Redact hides credentials in text from a server or a log.
func Redact(text string) string {
	// A very short value would match ordinary words.
	if token := strings.TrimSpace(os.Getenv("GOOGLE_OAUTH_ACCESS_TOKEN")); len(token) >= 8 {
		text = strings.ReplaceAll(text, token, manifest.Hidden)
	}
	return manifest.HideCredentials(text)
}

// Clean makes any text one bounded line that cannot move the cursor or open a log section.
func Clean(text string) string {
	var line strings.Builder
	count := 0
	for _, r := range text {
		if count++; count > maxLine {
			return line.String() + "..."
		}
		switch {
		case r == '\n' || r == '\t':
			line.WriteByte(' ')
		case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) || unicode.In(r, unicode.Zl, unicode.Zp):
			line.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			line.WriteRune(r)
		}
	}
	return line.String()
}

func shorten(text string, width int) string {
	if characters := []rune(text); len(characters) > width && width > 3 {
		return string(characters[:width-3]) + "..."
	}
	return text
}
