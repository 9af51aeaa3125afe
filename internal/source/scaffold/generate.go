package scaffold

import (
	"path/filepath"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/source/config"
	"github.com/kfgke/kfgke/internal/source/generate"
	"github.com/kfgke/kfgke/internal/source/render"
)

// Mode says what Generate does about a base that differs.
type Mode struct {
	// Check writes nothing. Force discards hand edits.
	Check, Force bool
}

// Generate brings base/ in line with kfgke.yaml, and returns the files that changed.
// Faults in the user's own patches are left to check: they do not make the base wrong.
func Generate(source *render.Result, mode Mode, check Check) (changed []string, log finding.Log) {
	configFile := filepath.Join(source.Dir, config.FileName)
	for _, found := range check(source).Findings {
		inConfig := found.File == configFile && found.Rule != rule.BaseStale
		if inConfig || source.Config == nil {
			log.Add(found)
		}
	}
	if source.Config == nil || log.Failed() {
		return nil, log
	}
	baseDir := filepath.Join(source.Dir, generate.BaseDir)
	contents, err := generate.Build(source.Config).Contents()
	var drift generate.Drift
	if err == nil {
		drift, err = contents.Compare(baseDir, baseDir)
	}
	if err != nil {
		log.Add(manifest.AsFinding(err))
		return nil, log
	}
	if mode.Check || !mode.Force {
		log.Add(drift.Edits...)
	}
	if mode.Check && len(drift.Stale) > len(drift.Edits) {
		log.Add(generate.Stale(drift, configFile, source.Dir))
	}
	if log.Failed() || len(drift.Stale) == 0 {
		return nil, log
	}
	if err := contents.Write(baseDir); err != nil {
		log.Add(writeFault(err))
		return nil, log
	}
	for _, name := range drift.Stale {
		changed = append(changed, filepath.Join(baseDir, name))
	}
	return changed, log
}
