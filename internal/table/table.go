// Package table reads the embedded data files. They ship inside the binary and tests load
// each of them, so a malformed one is a bug, not an input error.
package table

import (
	"bytes"
	"encoding/csv"
	"sync"

	"go.yaml.in/yaml/v3"
)

// CSV returns the rows of a file in which # starts a comment.
func CSV(data []byte) [][]string {
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comment = '#'
	rows, err := reader.ReadAll()
	if err != nil {
		panic(err)
	}
	return rows
}

// YAML decodes a file strictly on first use, which keeps it out of start-up.
func YAML[T any](data []byte) func() T {
	return sync.OnceValue(func() T {
		var value T
		decoder := yaml.NewDecoder(bytes.NewReader(data))
		decoder.KnownFields(true)
		if err := decoder.Decode(&value); err != nil {
			panic(err)
		}
		return value
	})
}
