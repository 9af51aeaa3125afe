package manifest

import (
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
)

// WriteFile writes a file whole or not at all.
func WriteFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicwriter.WriteFile(path, data, 0o644)
}

// Unwritable is the finding for a file that cannot be written.
func Unwritable(file string, err error) finding.Finding {
	return finding.Errorf(rule.FileUnwritable, "cannot write it: %v", err).At(finding.Pos{File: file}).
		WithFix("name a file in a folder that can be written")
}
