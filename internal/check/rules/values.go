package rules

import (
	"cmp"
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/suggest"
	"github.com/kfgke/kfgke/internal/table"
)

//go:embed data/values.yaml
var valuesFile []byte

var values = table.YAML[struct {
	Enums            []enum
	Ranges           []numberRange
	Durations        []durationRange
	Forms            []struct{ Path, Pattern, Form string }
	ReservedMetadata []string `yaml:"reservedMetadata"`
	Sysctls          []string
	Annotations      map[string]annotation
}](valuesFile)

var compiled sync.Map

// matches compiles a pattern of the data files on first use.
func matches(pattern, text string) bool {
	expression, ok := compiled.Load(pattern)
	if !ok {
		expression = regexp.MustCompile(pattern)
		compiled.Store(pattern, expression)
	}
	return expression.(*regexp.Regexp).MatchString(text)
}

// The CRDs have no enums or bounds, and Config Connector sends any value straight to GKE.
func fieldValues(c *checker, o *manifest.Object) {
	each := func(path string, check func(*checker, manifest.Field)) {
		for _, f := range o.At("spec").Find(path) {
			if f.Text() != "" {
				check(c, f)
			}
		}
	}
	for _, e := range values().Enums {
		each(e.Path, e.check)
	}
	for _, r := range values().Ranges {
		each(r.Path, r.check)
	}
	for _, d := range values().Durations {
		each(d.Path, d.check)
	}
	for _, form := range values().Forms {
		each(form.Path, func(c *checker, f manifest.Field) {
			if !matches(form.Pattern, f.Text()) {
				c.Add(f.Errorf(rule.InvalidValue, "%s cannot be %q", f.Path, f.Text()).WithFix("write %s", form.Form))
			}
		})
	}
}

type enum struct {
	Path    string
	Rule    rule.Name
	Values  []string
	Removed map[string]string
	Open    bool
	AnyCase bool `yaml:"anyCase"`
}

func (e enum) check(c *checker, f manifest.Field) {
	text := f.Text()
	if e.AnyCase {
		text = strings.ToUpper(text)
	}
	if slices.Contains(e.Values, text) {
		return
	}
	if successor, removed := e.Removed[text]; removed {
		found := f.Errorf(rule.OptionRemoved, "GKE no longer offers %s for %s", f.Text(), f.Path).WithFix("remove it")
		if successor != "" {
			found = found.WithFix("write %s", successor)
		}
		c.Add(found)
		return
	}
	listed := slices.DeleteFunc(slices.Clone(e.Values), func(value string) bool { return strings.HasSuffix(value, "UNSPECIFIED") })
	found := f.Errorf(cmp.Or(e.Rule, rule.InvalidValue), "%s cannot be %q", f.Path, f.Text())
	if right, ok := suggest.Respell(text, e.Values); ok {
		c.Add(found.WithFix("write %s", right).WithEdit(f.Respell(right)))
		return
	}
	if near := suggest.Nearest(text, listed); e.Open && (near == "" || strings.HasPrefix(text, "KCP_")) {
		found = f.Warnf(rule.InvalidValue, "%q is not a known value of %s", f.Text(), f.Path)
	}
	c.Add(found.WithFix("%s", suggest.Or(text, listed, "write one of "+strings.Join(listed, ", "))))
}

type numberRange struct {
	Path        string
	Min         float64
	Max, Usual  float64
	ZeroIsUnset bool `yaml:"zeroIsUnset"`
}

func (r numberRange) check(c *checker, f manifest.Field) {
	number, err := strconv.ParseFloat(f.Text(), 64)
	switch {
	case err != nil || number == 0 && r.ZeroIsUnset:
	case number < r.Min:
		c.Add(f.Errorf(rule.OutOfRange, "%s cannot be %s", f.Path, f.Text()).WithFix("write %.0f or more", r.Min))
	case r.Max > 0 && number > r.Max:
		c.Add(f.Errorf(rule.OutOfRange, "%s cannot be %s", f.Path, f.Text()).WithFix("write %.0f or less", r.Max))
	case r.Usual > 0 && number > r.Usual:
		c.Add(f.Warnf(rule.OutOfRange, "%s is %s, above GKE's documented limit", f.Path, f.Text()).
			WithFix("write %.0f or less", r.Usual))
	}
}

type durationRange struct {
	Path     string
	Min, Max time.Duration
	Seconds  bool
}

func (r durationRange) check(c *checker, f manifest.Field) {
	duration, err := time.ParseDuration(f.Text())
	switch {
	case err != nil:
		c.Add(f.Errorf(rule.InvalidTime, "%s is %q, which is not a duration", f.Path, f.Text()).
			WithFix(`write a number with its unit, such as "60s"`))
	case r.Seconds && !matches(`^\d+(\.\d{1,9})?s$`, f.Text()):
		seconds := fmt.Sprintf("%ss", strconv.FormatFloat(duration.Seconds(), 'f', -1, 64))
		c.Add(f.Errorf(rule.InvalidTime, "%s is %q, but GKE takes only seconds here", f.Path, f.Text()).
			WithFix("write %s", seconds).WithEdit(f.Respell(seconds)))
	case duration < r.Min:
		c.Add(f.Errorf(rule.OutOfRange, "%s cannot be %s", f.Path, f.Text()).WithFix("write %s or more", r.Min))
	case r.Max > 0 && duration > r.Max:
		c.Add(f.Errorf(rule.OutOfRange, "%s cannot be %s", f.Path, f.Text()).WithFix("write %s or less", r.Max))
	}
}
