package check

import (
	"bytes"
	"context"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/fn/framework"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/source/config"
	"github.com/kfgke/kfgke/internal/source/render"
)

// notObjects are the kinds in a package that only tools read.
var notObjects = []string{"Kptfile", "Kustomization", "Component", config.Kind}

// Function runs the check as a KRM function: the items go out as they came in, with results.
func Function(ctx context.Context, in io.Reader, out io.Writer, options Options) (log finding.Log, passed bool, err error) {
	err = framework.Execute(framework.ResourceListProcessorFunc(func(list *framework.ResourceList) error {
		strict := false
		if list.FunctionConfig != nil {
			settings := list.FunctionConfig.GetDataMap()
			strict = strings.EqualFold(settings["strict"], "true")
			options.Ignore = append(options.Ignore, strings.Fields(strings.ReplaceAll(strings.ToLower(settings["ignore"]), ",", " "))...)
		}
		items, text, err := joinItems(list.Items)
		if err != nil {
			return err
		}
		source := render.Run(render.Options{Path: "-", Stdin: bytes.NewReader(text)})
		log = source.Secrets.HideInLog(Run(ctx, source, options))
		for i, found := range log.Findings {
			result := resultOf(found, items)
			list.Results = append(list.Results, result)
			if log.Findings[i].Pos = (finding.Pos{}); result.File != nil { // a ResourceList has no true lines
				log.Findings[i].File = result.File.Path
			}
		}
		for _, skipped := range log.Skipped {
			list.Results = append(list.Results, &framework.Result{Severity: framework.Info, Message: "skipped " + skipped.Check + ": " + skipped.Reason})
		}
		passed = !log.Failed() && (!strict || log.Count(finding.Warning) == 0)
		return nil
	}), &kio.ByteReadWriter{Reader: in, Writer: out, KeepReaderAnnotations: true, OmitReaderAnnotations: true})
	if err != nil {
		err = finding.Errorf(rule.NotAnObject, "stdin is not a ResourceList: %s", withoutInput(err)).
			WithFix("let kpt run `kfgke fn`, or use `kfgke check`")
	}
	return log, passed, err
}

// quotedInput is where the YAML parser and kyaml start to quote what they read, which may be a Secret.
var quotedInput = regexp.MustCompile("(?s)\\s*['`{\\n].*")

func withoutInput(err error) string { return quotedInput.ReplaceAllString(err.Error(), "") }

// item is a resource and the line at which it starts in the joined text.
type item struct {
	*yaml.RNode
	firstLine int
}

func joinItems(nodes []*yaml.RNode) (items []item, text []byte, err error) {
	line := 1
	for _, node := range nodes {
		if slices.Contains(notObjects, node.GetKind()) {
			continue
		}
		document, err := node.String()
		if err != nil {
			return nil, nil, err
		}
		items, text = append(items, item{node, line}), append(text, "---\n"+document...)
		line += strings.Count(document, "\n") + 1
	}
	return items, text, nil
}

func resultOf(found finding.Finding, items []item) *framework.Result {
	result := &framework.Result{Message: found.Message, Severity: framework.Severity(found.Severity),
		Tags: map[string]string{"rule": found.Rule.String()}}
	if found.Fix != "" {
		result.Message += "; fix: " + found.Fix
	}
	if found.Field != "" {
		result.Field = &framework.Field{Path: found.Field}
	}
	for _, item := range slices.Backward(items) {
		if item.firstLine > found.Line {
			continue
		}
		result.ResourceRef = &yaml.ResourceIdentifier{
			TypeMeta: yaml.TypeMeta{APIVersion: item.GetApiVersion(), Kind: item.GetKind()},
			NameMeta: yaml.NameMeta{Name: item.GetName(), Namespace: item.GetNamespace()},
		}
		if path, index, _ := kioutil.GetFileAnnotations(item.RNode); path != "" {
			result.File = &framework.File{Path: path}
			result.File.Index, _ = strconv.Atoi(index)
		}
		break
	}
	return result
}
