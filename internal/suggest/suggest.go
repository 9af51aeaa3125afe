// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// No name that people type is longer, and the distance costs the product of both lengths.
const longestName = 256

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

// Fold removes what people vary without meaning to: letter case and separators.
func Fold(name string) string { return separators.Replace(strings.ToLower(name)) }

// Respell returns the known name that differs only in case or separators.
func Respell(name string, known []string) (string, bool) {
	i := slices.IndexFunc(known, func(k string) bool { return Fold(k) == Fold(name) })
	if i < 0 {
		return "", false
	}
	return known[i], true
}

// Nearest returns the known name that is a few slips away, or "".
func Nearest(name string, known []string) string {
	if len(name) > longestName {
		return ""
	}
	folded := Fold(name)
	best, bestDistance := "", min(3, 1+len(folded)/6)+1
	for _, candidate := range known {
		if d := distance(folded, Fold(candidate)); d < bestDistance || d == bestDistance && best != "" && candidate < best {
			best, bestDistance = candidate, d
		}
	}
	return best
}

// distance counts two swapped neighbours as one slip.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && len(a) == len(b) {
		for i := range len(a) - 1 {
			if a[i] != b[i] {
				if a[i] == b[i+1] && a[i+1] == b[i] {
					return 1
				}
				break
			}
		}
	}
	return d
}

// Or returns a "did you mean" for the nearest name, else the fallback advice.
func Or(name string, known []string, fallback string) string {
	if near := Nearest(name, known); near != "" {
		return `did you mean "` + near + `"?`
	}
	return fallback
}
