// Package blueprints embeds the manifests that generate composes. README.md gives their conventions.
package blueprints

import "embed"

// Files holds one kpt package per folder.
//
//go:embed */*
var Files embed.FS
