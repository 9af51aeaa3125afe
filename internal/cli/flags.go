package cli

import (
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/kfgke/kfgke/internal/check"
	"github.com/kfgke/kfgke/internal/engine/wait"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/suggest"
)

const (
	outputText     = "text"
	outputJSON     = "json"
	outputMarkdown = "markdown"
)

// flags are the ones that commands share.
type flags struct {
	files, sets, ignore, reports                      []string
	output, settersFile, inventory, serverConfig      string
	kubeconfig, context, namespace, managementCluster string
	gcp                                               string
	verbose                                           bool
	timeout                                           time.Duration
	limits                                            wait.Limits
}

func (f *flags) register(set *pflag.FlagSet) {
	f.limits = wait.DefaultLimits
	set.StringArrayVarP(&f.files, "file", "f", nil, "the same as `PATH`")
	set.StringVarP(&f.output, "output", "o", outputText, "`format`: text, json or markdown")
	set.BoolVarP(&f.verbose, "verbose", "V", false, "show unchanged objects and every step")
	set.StringVar(&f.kubeconfig, "kubeconfig", "", "the kubeconfig `file` (default: $KUBECONFIG, then ~/.kube/config)")
	set.StringVar(&f.context, "context", "", "the kubeconfig context's `name` (default: kfgke.yaml's, then the current one)")
	set.StringVar(&f.managementCluster, "management-cluster", "", "reach the GKE cluster `PROJECT/LOCATION/NAME` with Google credentials alone ($KFGKE_MANAGEMENT_CLUSTER)")
	set.StringVarP(&f.namespace, "namespace", "n", "", "the namespace `name` for objects that have none (default: the context's)")
	set.StringArrayVar(&f.sets, "set", nil, "a setter's value, as `KEY=VALUE`; repeatable")
	set.StringVar(&f.settersFile, "setters", "", "a `file` of setter values")
	set.StringSliceVar(&f.ignore, "ignore", nil, "silence a `RULE`; repeatable")
	set.StringVar(&f.inventory, "inventory", "", "the `ID` that says whose objects these are (default: kfgke.yaml's, then the cluster's name)")
	set.StringArrayVar(&f.reports, "report", nil, "also write `KIND=FILE`, on failure too: codequality, terraform, junit, markdown, dotenv or json; repeatable")
	set.StringVar(&f.serverConfig, "server-config", "", "a saved GKE server config `file`, JSON or YAML")
	set.StringVar(&f.gcp, "gcp", "", "the `mode` of calling Google's APIs: auto, on or off ($KFGKE_GCP; default: off for check, else auto)")
	set.DurationVar(&f.timeout, "timeout", 2*time.Hour, "the limit of the whole run; a GitLab job's own limit shortens it")
}

func (f *flags) registerLimits(set *pflag.FlagSet) {
	set.DurationVar(&f.limits.RetryFor, "retry-for", wait.DefaultLimits.RetryFor, "how long a failure that may mend itself can last")
	set.DurationVar(&f.limits.StallAfter, "stall-after", wait.DefaultLimits.StallAfter, "how long an object can go unnoticed before the controller is examined")
}

// recover finds the output format and the reports in a call that did not parse, so that they are written even then.
func (f *flags) recover(args []string) {
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.ParseErrorsAllowlist.UnknownFlags = true
	set.StringVarP(&f.output, "output", "o", outputText, "")
	set.StringArrayVar(&f.reports, "report", nil, "")
	_ = set.Parse(args) // what was read before a fault is kept
	f.validate()
}

// validate also brings the values that are ours to define to lower case.
func (f *flags) validate() (faults []finding.Finding) {
	oneOf := func(flag string, value *string, allowed ...string) bool {
		if *value = strings.ToLower(*value); !slices.Contains(allowed, *value) {
			faults = append(faults, usage("%s cannot be %q", flag, *value).WithFix("%s", suggest.Or(*value, allowed, "choose from "+strings.Join(allowed, ", "))))
			return false
		}
		return true
	}
	if output := strings.ToLower(f.output); output == "yaml" { // what render prints anyway
		f.output = outputText
	}
	if !oneOf("--output", &f.output, outputText, outputJSON, outputMarkdown) {
		f.output = outputText
	}
	if f.gcp == "" {
		f.gcp = os.Getenv("KFGKE_GCP")
	}
	if f.gcp != "" {
		oneOf("--gcp (or KFGKE_GCP)", &f.gcp, string(api.Auto), string(api.On), string(api.Off))
	}
	var reports []string
	for _, pair := range f.reports {
		if kind, file, _ := strings.Cut(pair, "="); file == "" {
			faults = append(faults, usage("--report %q names no file", pair).WithFix("write --report KIND=FILE"))
		} else if oneOf("the kind of --report", &kind, slices.Sorted(maps.Keys(report.Writers))...) {
			reports = append(reports, kind+"="+file)
		}
	}
	f.reports = reports
	for _, pair := range f.sets {
		if key, _, hasValue := strings.Cut(pair, "="); key == "" || !hasValue {
			faults = append(faults, usage("--set %q is not KEY=VALUE", pair).WithFix("write, for example, --set location=us-central1-a"))
		}
	}
	for i := range f.ignore {
		f.ignore[i] = strings.ToLower(strings.TrimSpace(f.ignore[i]))
		if _, known := rule.Named(f.ignore[i]); !known {
			faults = append(faults, check.UnknownRule(f.ignore[i]))
		}
	}
	if f.timeout <= 0 || f.limits.RetryFor < 0 || f.limits.StallAfter <= 0 {
		faults = append(faults, usage("--timeout, --retry-for and --stall-after must be positive").WithFix("write, for example, --timeout 45m"))
	}
	return faults
}

func (f *flags) setterValues() map[string]string {
	values := map[string]string{}
	for _, pair := range f.sets {
		key, value, _ := strings.Cut(pair, "=")
		values[key] = value
	}
	return values
}
