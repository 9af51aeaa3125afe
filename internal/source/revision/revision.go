// Package revision lays a Git revision out in a temporary folder, so that it renders as a checkout does.
package revision

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
)

// MaxBytes bounds what is laid out.
const MaxBytes = 2 << 30

// Root returns the top of the Git repository that holds a path, or "".
func Root(path string) string {
	for dir := realPath(path); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// Within returns a path as seen from a root, if it lies inside.
func Within(root, path string) (string, bool) {
	relative, err := filepath.Rel(realPath(root), realPath(path))
	return relative, err == nil && filepath.IsLocal(relative)
}

// realPath resolves the links in as much of a path as exists.
func realPath(path string) string {
	path, _ = filepath.Abs(path)
	if real, err := filepath.EvalSymlinks(path); err == nil {
		return real
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

// Export writes the files of a revision of the repository at root into an empty folder.
func Export(root, ref, into string) error {
	fault := func(format string, args ...any) finding.Finding {
		return finding.Errorf(rule.GitRevision, format, args...)
	}
	repository, err := git.PlainOpenWithOptions(root, &git.PlainOpenOptions{EnableDotGitCommonDir: true})
	if err != nil {
		return fault("cannot read the Git repository at %s: %v", root, err).WithFix("run `git status` there to see what is wrong")
	}
	hash, err := repository.ResolveRevision(plumbing.Revision(ref))
	if err != nil {
		return fault("the repository has no revision %q", ref).WithFix("fetch it first; in GitLab CI, set GIT_DEPTH to 0")
	}
	commit, err := repository.CommitObject(*hash)
	if err != nil {
		return fault("cannot read the revision %q: %v", ref, err).WithFix("fetch it first; in GitLab CI, set GIT_DEPTH to 0")
	}
	folder, err := os.OpenRoot(into)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	files, err := commit.Files()
	if err != nil {
		return err
	}
	var total int64
	return files.ForEach(func(file *object.File) error {
		if file.Size > manifest.MaxFileBytes { // no manifest may be this large
			return nil
		}
		if total += file.Size; total > MaxBytes {
			return finding.Errorf(rule.LimitExceeded, "the revision %q holds more than %d GiB", ref, MaxBytes>>30).
				WithFix("compare with the cluster instead")
		}
		if err := write(folder, file); err != nil {
			return fmt.Errorf("lay out %s of %s: %w", file.Name, ref, err)
		}
		return nil
	})
}

func write(folder *os.Root, file *object.File) error {
	if err := folder.MkdirAll(filepath.Dir(file.Name), 0o700); err != nil {
		return err
	}
	reader, err := file.Reader()
	if err != nil {
		return err
	}
	data, err := io.ReadAll(reader)
	if err = errors.Join(err, reader.Close()); err != nil {
		return err
	}
	if file.Mode == filemode.Symlink {
		return folder.Symlink(string(data), file.Name)
	}
	return folder.WriteFile(file.Name, data, 0o600)
}
