package scaffold

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/source/revision"
	"github.com/kfgke/kfgke/pipelines"
)

const (
	templateFile = ".gitlab/kfgke.yml"
	pipelineFile = ".gitlab-ci.yml"
)

// GitLab holds the pipeline's inputs that init cannot know.
type GitLab struct{ IdentityProvider string }

// addPipeline puts the template and a pipeline at the top of the repository, where GitLab looks.
func (r *Request) addPipeline(files folder) []finding.Finding {
	top := revision.Root(r.Dir)
	if top == "" {
		top = "."
	}
	inside, isInside := revision.Within(top, r.Dir)
	if !isInside {
		top, inside = r.Dir, "."
	}
	if near, isNear := revision.Within(".", top); isNear {
		top = near
	}
	include := fill("include", struct{ Template, Folder, Name, ManagementCluster, IdentityProvider string }{
		templateFile, filepath.ToSlash(inside), r.Name, r.Management.Cluster, r.GitLab.IdentityProvider,
	})
	var notes []finding.Finding
	template, pipeline := filepath.Join(top, templateFile), filepath.Join(top, pipelineFile)
	if existing, err := os.ReadFile(template); err != nil {
		files[template] = pipelines.GitLab
	} else if !bytes.Equal(existing, pipelines.GitLab) {
		notes = append(notes, finding.Infof(rule.FileExists, "this template differs from kfgke's own, and is left as it is").
			At(finding.Pos{File: template}))
	}
	if _, err := os.Lstat(pipeline); err != nil {
		files[pipeline] = append([]byte("include:\n"), include...)
		return notes
	}
	return append(notes, finding.Warnf(rule.FileExists,
		"the pipeline is left as it is, so it does not run this folder yet").At(finding.Pos{File: pipeline}).
		WithFix("add this under include:\n%s", strings.TrimRight(string(include), "\n")))
}
