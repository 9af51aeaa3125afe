// Package pipelines embeds the GitLab CI template that `kfgke init --gitlab` copies.
package pipelines

import _ "embed"

// GitLab is the template.
//
//go:embed kfgke.yml
var GitLab []byte
