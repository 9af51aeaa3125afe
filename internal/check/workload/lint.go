package workload

import (
	"maps"
	"slices"
	"strings"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
)

// lintObject finds the forms that no cluster takes today.
func lintObject(o *manifest.Object) (findings []finding.Finding) {
	k, known := kindOf(o.Root())
	today := "write apiVersion: " + k.APIVersion + " and kind: " + k.Kind
	if k.Today != "" {
		today += "; " + k.Today
	}
	switch {
	case o.APIVersion == "" && known:
		findings = append(findings, o.At("apiVersion").Errorf(rule.MissingAPIVersion, "the document has no apiVersion").
			WithFix("%s", today))
	case o.APIVersion == "":
		findings = append(findings, o.At("apiVersion").Errorf(rule.MissingAPIVersion, "the document has no apiVersion").
			WithFix("add the apiVersion of %s", o.Kind))
	case known && k.isRetired(o.APIVersion):
		findings = append(findings, o.At("apiVersion").Errorf(rule.RetiredAPI, "%s %s is retired", o.APIVersion, o.Kind).
			WithFix("%s", today))
	case known && o.Kind != k.Kind:
		field := o.At("kind")
		findings = append(findings, field.Errorf(rule.UnknownKind, "kinds are case-sensitive, and there is no %s", o.Kind).
			WithFix("write kind: %s", k.Kind).WithEdit(field.Respell(k.Kind)))
	}
	if old := o.At("spec.replicaSpecs"); known && old.Exists() && !k.isRetired(o.APIVersion) {
		findings = append(findings, old.Errorf(rule.RetiredAPI,
			"spec.replicaSpecs is the retired form of %s, which today's operator ignores", k.Kind).WithFix("%s", today))
	}
	if known {
		findings = append(findings, lintEmpty(o, k)...)
		findings = append(findings, lintValues(o)...)
	}
	return findings
}

// lintRoles finds labels that will reach the pods but not their Job.
func lintRoles(roles []role) (findings []finding.Finding) {
	for _, r := range roles {
		if r.job == nil {
			continue
		}
		own := map[string]string{}
		for _, label := range r.job.Key("labels").Entries() {
			own[label.Name()] = label.Text()
		}
		// Kubernetes gives a Job without labels those of its pods.
		if missing := lacking(r.pod.Labels, own); len(missing) > 0 && (len(own) > 0 || r.kind.LabelsItsJobs) {
			findings = append(findings, jobLabels(r, missing, "will reach the pods but not their Job").WithSeverity(finding.Warning))
		}
	}
	return findings
}

func jobLabels(r role, missing []string, what string) finding.Finding {
	return r.meta.Key("labels").Errorf(rule.JobLabels, "the labels %s of %s %s, so monitoring cannot join on them there",
		finding.Few(missing, 6), r.name, what).
		WithFix("repeat them under %s.labels", r.job.Path)
}

// lacking returns the keys whose declared value the other map does not hold.
func lacking(declared, actual map[string]string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(declared)), func(key string) bool {
		value, present := actual[key]
		return present && value == declared[key]
	})
}

func webhookDependence(roles []role) (findings []finding.Finding) {
	for _, r := range roles {
		fields := needsWebhook(r)
		var names []string
		for _, field := range fields {
			names = append(names, field.Name())
		}
		if len(fields) > 0 {
			findings = append(findings, fields[len(fields)-1].
				Warnf(rule.NeedsWebhook,
					"the %s's %s reach the pod only through the operator's webhook, and are dropped without a word if it fails",
					r.name, strings.Join(names, ", ")).
				WithFix("run `kfgke verify` on the cluster to test the webhook, or move them under %s.template", r.at.Path))
		}
	}
	return findings
}
