package manifest

import (
	"regexp"
	"slices"
	"strings"
)

// Hidden stands in for a secret value in every output.
const Hidden = "(hidden)"

var secretKey = regexp.MustCompile(`(?i)(password|passwd|secret|token|(secret|access|private|client|api)[_-]?key|secretdata|credentials?)$`)

// IsSecretKey reports whether a key's name says that its value is secret.
func IsSecretKey(name string) bool { return secretKey.MatchString(name) }

// IsSecret reports whether the value at a path must never be shown.
func IsSecret(id ID, path Path) bool {
	if len(path) == 0 {
		return false
	}
	if id.Is("", "Secret") && (path[0] == "data" || path[0] == "stringData") || strings.HasSuffix(path[len(path)-1], "/last-applied-configuration") {
		return true
	}
	// valueFrom names a Secret, which is safe to show.
	return slices.ContainsFunc(path, IsSecretKey) && !slices.Contains(path, "valueFrom")
}
