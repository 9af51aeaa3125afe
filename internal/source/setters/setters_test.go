package setters_test

import (
	"maps"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/source/setters"
	"github.com/kfgke/kfgke/test/kit"
)

func apply(t testing.TB, text string, setter setters.Setter) (result string, failure error) {
	docs, err := manifest.Parse("input", []byte(text), &finding.Log{})
	kit.Must(t, err)
	if setter.TypeAt == nil {
		setter.TypeAt = func(manifest.Path) string { return "" }
	}
	for _, doc := range docs {
		for _, use := range setter.Apply(doc) {
			if use.Err != nil {
				failure = use.Err
			}
		}
	}
	data, err := manifest.Encode(docs...)
	kit.Must(t, err)
	return string(data), failure
}

func values(t testing.TB, text string) (all []any) {
	docs, err := manifest.Parse("output", []byte(text), &finding.Log{})
	kit.Must(t, err)
	for _, doc := range docs {
		all = append(all, manifest.Value(doc))
	}
	return all
}

func TestAgreesWithApplySetters(t *testing.T) {
	files, _ := filepath.Glob(kit.Shared(t, "setters-cases") + "/*-[0-9]*.yaml")
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			var c struct {
				Config, Input, Expected string
				ErrorContains           string `yaml:"errorContains"`
			}
			var config struct{ Data map[string]string }
			kit.Must(t, yaml.Unmarshal([]byte(kit.Read(t, file)), &c))
			kit.Must(t, yaml.Unmarshal([]byte(c.Config), &config))
			got, err := apply(t, c.Input, setters.Setter{Values: config.Data})
			if (err != nil) != (c.ErrorContains != "") {
				t.Fatalf("got the error %v, want %q", err, c.ErrorContains)
			}
			if err == nil && !reflect.DeepEqual(values(t, got), values(t, c.Expected)) {
				t.Errorf("got:\n%s\nwant:\n%s", got, c.Expected)
			}
		})
	}
}

func TestDerivesAsApplySettersDoes(t *testing.T) {
	var file struct {
		Cases []struct {
			Value, Pattern string
			Derived        map[string]string
		}
	}
	kit.Must(t, yaml.Unmarshal([]byte(kit.Read(t, kit.Shared(t, "setters-cases", "derive-patterns.yaml"))), &file))
	for _, c := range file.Cases {
		if got := setters.Derive(c.Pattern, c.Value); !maps.Equal(got, c.Derived) {
			t.Errorf("%s from %s: got %v, want %v", c.Pattern, c.Value, got, c.Derived)
		}
	}
}

func TestAValueStaysTextAndSettingTwiceChangesNothing(t *testing.T) {
	awkward := rapid.SampledFrom([]string{"1.30", "true", "no", "null", "a: b", "x\nkind: Secret", "# c", "*a", "'", "[1]", " pad ", "0755"})
	kit.Property(t, 200, func(r *rapid.T) {
		value := rapid.OneOf(awkward, rapid.StringMatching(`[ -#%-~é\n]{1,12}`)).Draw(r, "value")
		setter := setters.Setter{Values: map[string]string{"v": value}, TypeAt: func(manifest.Path) string { return "string" }}
		once, err := apply(t, "field: old # kpt-set: ${v}\nnext: 1\n", setter)
		if got := values(t, once); err != nil || len(got) != 1 || got[0].(map[string]any)["field"] != value || len(got[0].(map[string]any)) != 2 {
			r.Fatalf("error %v, result:\n%s", err, once)
		}
		if twice, _ := apply(t, once, setter); twice != once {
			r.Fatalf("once:\n%s\ntwice:\n%s", once, twice)
		}
	})
}

func FuzzDerive(f *testing.F) {
	f.Add("${a}-x-${b}", "1-x-2")
	f.Fuzz(func(t *testing.T, pattern, value string) {
		for name, part := range setters.Derive(pattern, value) {
			if !strings.Contains(value, part) {
				t.Errorf("%s is %q, which is not in %q", name, part, value)
			}
		}
	})
}
