// Command derive writes the reference pages and the kpt package. `go generate` runs it in internal/manual.
package main

import (
	"log"
	"os"
	"path/filepath"

	"github.com/kfgke/kfgke/internal/manual"
)

func main() {
	files, err := manual.Files()
	if err != nil {
		log.Fatal(err)
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join("..", "..", name), data, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
