package kcc

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/kfgke/kfgke/internal/table"
)

// Frozen is one field that cannot change once its object exists.
type Frozen struct {
	// Path has "[]" for each item of a list.
	Path string
	// PresenceOnly is set for a block whose children follow their own rules.
	PresenceOnly bool
	// Admitted is set where the webhook lets the edit through and the controller then fails.
	Admitted bool
}

//go:embed data/immutable.csv
var immutableFile []byte

var immutableRows = sync.OnceValue(func() [][]string { return table.CSV(immutableFile) })

// FrozenFields lists the immutable fields of a kind, parents before their children.
func FrozenFields(kind string) []Frozen {
	var fields []Frozen
	for _, row := range immutableRows() {
		if slices.Contains(strings.Fields(row[0]), kind) {
			fields = append(fields, Frozen{Path: row[1], PresenceOnly: row[2] == "presence", Admitted: row[3] == "controller"})
		}
	}
	return fields
}
