package wait

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
)

// Bounds on a diagnosis, so that the cause is never lost in its evidence.
const (
	maxCauses = 12
	maxChains = 6
)

// Outcome is how a wait ended.
type Outcome struct {
	finding.Log
	Verdict Verdict
	Objects []Status
}

// Conclude ends the wait. why says what cut it short, if the verdict is still open; "" is a mere look.
func (a *Assessment) Conclude(why string) Outcome {
	outcome := Outcome{Verdict: a.Verdict}
	// A failure that was still given time stands when that time is taken away.
	if a.Verdict != SomeFailed {
		for _, v := range a.verdicts {
			if v.Troubled {
				v.State, outcome.Verdict = Failed, SomeFailed
			}
		}
	}
	if outcome.Verdict == Undecided {
		outcome.Verdict = Overdue
	}
	chains := a.blockedBehind()
	var failures, others []finding.Finding
	for _, o := range a.judge.order {
		v := a.verdicts[o]
		if v == nil {
			continue
		}
		if !o.outside {
			outcome.Objects = append(outcome.Objects, v.Status)
		}
		switch {
		case v.State == Failed:
			failures = merge(failures, v.cause.WithDetail(describe(chains[o])...))
		case v.cause != nil:
			others = merge(others, v.cause.WithSeverity(finding.Warning))
		case v.State == Ready || v.blocker != nil || o.Unwritten:
		case v.overdue != "" || a.Verdict != SomeFailed && (why != "" || a.Verdict == Overdue):
			others = merge(others, o.unfinished(v, cmp.Or(v.overdue, why, "the wait ended")).WithDetail(describe(chains[o])...))
		}
		if o.cloud.Health == Unknown {
			outcome.Skip("gke-confirmation", "GKE did not confirm %s: %s", o.Short(), o.cloud.Message)
		}
	}
	causes := slices.Concat(failures, others)
	if len(causes) > maxCauses {
		causes[maxCauses-1] = causes[maxCauses-1].WithDetail(fmt.Sprintf("%d more causes are not shown; -o json lists every object", len(causes)-maxCauses))
	}
	outcome.Add(causes[:min(len(causes), maxCauses)]...)
	return outcome
}

// merge reports a cause once, however many objects share it.
func merge(found []finding.Finding, next finding.Finding) []finding.Finding {
	i := slices.IndexFunc(found, func(f finding.Finding) bool { return f.Rule == next.Rule && f.Message == next.Message })
	if i < 0 {
		return append(found, next)
	}
	if len(found[i].Detail) < 30 {
		found[i] = found[i].WithDetail("also " + next.Object)
	}
	return found
}

func describe(chains [][]string) []string {
	// The longest chains say the most; pools and clusters matter before grants.
	slices.SortStableFunc(chains, func(a, b []string) int {
		return cmp.Or(cmp.Compare(rank(b[0]), rank(a[0])), cmp.Compare(len(b), len(a)))
	})
	var lines []string
	for _, chain := range chains[:min(len(chains), maxChains)] {
		slices.Reverse(chain)
		lines = append(lines, "blocks "+strings.Join(chain[1:], " -> "))
	}
	if len(chains) > maxChains {
		lines = append(lines, fmt.Sprintf("blocks %d more", len(chains)-maxChains))
	}
	return lines
}

func rank(object string) int {
	if strings.HasPrefix(object, "Container") {
		return 1
	}
	return 0
}

// at places a finding at a field of the object's source, or at the object.
func (o *tracked) at(pick func(*manifest.Object) manifest.Field, found finding.Finding) finding.Finding {
	switch {
	case o.Source == nil:
		found.Object = o.String()
		return found
	case pick == nil:
		return o.Source.Root().Blame(found)
	}
	return pick(o.Source).Blame(found)
}

func (o *tracked) failed() finding.Finding {
	f := o.failure
	found := finding.Errorf(f.Rule, "%s", ownWords(f.message)).WithFix("%s", f.Fix)
	if f.Rule == rule.GKEMachine && !strings.Contains(f.Fix, "zones (") {
		found.Fix += fmt.Sprintf("; the field is immutable, so apply the change with --recreate %s", o.Short())
	}
	return o.at(func(source *manifest.Object) manifest.Field { return f.blame(source, f.message) }, found)
}

func (o *tracked) replacement() string {
	if o.Kind == kcc.KindCluster {
		return fmt.Sprintf("kfgke apply --recreate %s --allow-delete %[1]s", o.Short())
	}
	return "kfgke apply --recreate " + o.Short()
}

func (o *tracked) suspected() finding.Finding {
	f := Classify("", o.Suspect)
	return o.at(func(source *manifest.Object) manifest.Field { return f.blame(source, o.Suspect) },
		finding.Errorf(rule.GKEUnhealthy, "Config Connector reports Ready, but only because the broken resource exists: %s", o.Suspect).
			WithFix("%s. Then run %s; if it has healed, a run with Google credentials confirms that", f.Fix, o.replacement()))
}

func (o *tracked) unhealthy(cloud Confirmation) finding.Finding {
	found := finding.Errorf(rule.GKEUnhealthy, "Config Connector reports Ready, but %s", cloud.Message)
	f := Classify("", cloud.Message)
	switch {
	case cloud.Field == kcc.RemoveDefaultPool:
		return o.at(func(source *manifest.Object) manifest.Field { return source.Annotation(cloud.Field) },
			found.WithFix("Config Connector removes it only while creating the cluster; delete it with gcloud container node-pools delete default-pool"))
	case cloud.Field != "":
		return o.at(func(source *manifest.Object) manifest.Field { return source.At("spec." + cloud.Field) },
			found.WithFix("the object has adopted a different resource; rename it, or run %s", o.replacement()))
	case f.Match == "":
		f.Fix = "read the reason in the Google Cloud console"
	}
	return o.at(func(source *manifest.Object) manifest.Field { return f.blame(source, cloud.Message) },
		found.WithFix("%s. If it does not heal, run %s", f.Fix, o.replacement()))
}

func (o *tracked) missing(target manifest.ID) finding.Finding {
	found := finding.Errorf(rule.DependencyMissing, "%s; it is neither on the cluster nor in the source", ownWords(o.sight.Message)).
		WithFix(`declare it, correct the name, or use "external" for a resource that Config Connector does not manage`)
	if strings.ContainsAny(target.Name, "@/") {
		found = found.WithFix(`"name" takes a Config Connector object's name: rename the key to "external", then run kfgke apply`)
	}
	return o.at(func(source *manifest.Object) manifest.Field {
		for _, reference := range kcc.References(source) {
			if reference.Name().Text() == target.Name {
				return reference.Name()
			}
		}
		return source.Root()
	}, found)
}

// Hint is what Config Connector hides behind a long Updating.
const Hint = "Config Connector shows only Updating while it retries rate limits or a cluster that is busy with another operation"

func (o *tracked) unfinished(v *verdict, why string) finding.Finding {
	if v.State == NotApplied {
		return o.at(nil, finding.Errorf(rule.NotApplied, "%s has not been applied: %s", o.Short(), v.Message).WithFix("run kfgke apply, or check the tool that applies this folder"))
	}
	goal, resume := "ready", "kfgke wait"
	if o.Gone {
		goal, resume = "gone", "the same command"
	}
	found := finding.Errorf(rule.Timeout, "%s is not %s, and %s. Last seen: %s", o.Short(), goal, why, strings.TrimSuffix(v.Reason+": "+v.Message, ": ")).
		WithFix("the work goes on; run %s to follow it, and kfgke doctor if nothing moves", resume)
	if v.Reason == "Updating" {
		found = found.WithDetail(Hint)
	}
	return o.at(nil, found)
}
