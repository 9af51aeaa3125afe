package outdir

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/source/revision"
)

// stamp is the comment that starts a rendered file. It travels with the file through Git, so the folder needs
// no index. The name tells the file from a copy, and the checksum from one that was edited.
type stamp struct{ source, name, checksum string }

const stampFormat = "# Rendered by kfgke from %q as %q. Checksum: %s\n"

// stdin is the source of whatever was piped in.
const stdin = "-"

func checksum(body []byte) string {
	sum := sha256.Sum256(manifest.Unix(body))
	return fmt.Sprintf("%x", sum[:6])
}

func stamped(source, name string, body []byte) []byte {
	return append(fmt.Appendf(nil, stampFormat, source, name, checksum(body)), body...)
}

// readStamp returns the zero stamp for a file that has none.
func readStamp(content []byte) (found stamp, edited bool) {
	line, body, _ := bytes.Cut(manifest.Unix(content), []byte("\n"))
	if _, err := fmt.Sscanf(string(line)+"\n", stampFormat, &found.source, &found.name, &found.checksum); err != nil {
		return stamp{}, false
	}
	return found, found.checksum != checksum(body)
}

// sourceName names a source alike in every checkout: from the top of its repository, else from the output folder.
func sourceName(path, dir string) string {
	if path == stdin {
		return stdin
	}
	if root := revision.Root(path); root != "" {
		dir = root
	}
	relative, _ := revision.Within(dir, path)
	return filepath.ToSlash(relative)
}
