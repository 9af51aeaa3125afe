package plan

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// dryRun has the server judge every object that would be written.
func (p *planner) dryRun(ctx context.Context) error {
	var lock sync.Mutex
	return kube.Each(ctx, p.Changes, func(ctx context.Context, change *Change) error {
		if !change.Writes() {
			return nil
		}
		log, err := p.try(ctx, change)
		lock.Lock()
		defer lock.Unlock()
		p.Merge(log)
		return err
	})
}

func (p *planner) try(ctx context.Context, change *Change) (log finding.Log, _ error) {
	result, err := p.send(ctx, change)
	if conflicts := conflictsIn(err); len(conflicts) > 0 {
		for _, conflict := range conflicts {
			if !p.ForceConflicts && !slices.Contains(KubectlManagers, conflict.manager) && !slices.Contains(controllerManagers, conflict.manager) {
				log.Add(fieldNamed(change.Source, conflict.field).
					Errorf(rule.FieldConflict, "%s is managed by %q, which has set it to another value", conflict.field, conflict.manager).
					WithFix("change it where %s reads it, or take it over with --force-conflicts", conflict.manager))
			}
		}
		if log.Failed() {
			change.Action = Blocked
			return log, nil
		}
		change.Force = true
		result, err = p.send(ctx, change)
	}
	switch {
	case err == nil:
		change.admitted = result
		refine(change, result)
	case change.Action == Recreate && apierrors.IsAlreadyExists(err): // it passed every other test
	case errors.Is(err, kube.ErrNotServed) && p.Set.DefinitionOf(change.Source) != nil:
		log.Skip("dry run", "the CRD of %s comes with this source", change.Ref.Kind)
	case lacksNamespace(err):
		log.Skip("dry run", "the namespace %s does not exist yet, so its objects were validated locally", change.Ref.Namespace)
	case Refused(err):
		change.Action = Blocked
		log.Add(Refusal(p.Client, change, err))
	default:
		return log, err
	}
	return log, nil
}

func (p *planner) send(ctx context.Context, change *Change) (*kube.Object, error) {
	ref, how := change.Ref, kube.Write{DryRun: true, Force: change.Force}
	if change.Action == Recreate {
		return p.Client.Create(ctx, ref.Type(), ref.Namespace, change.Body, how)
	}
	return p.Client.Apply(ctx, ref.Type(), ref.Namespace, ref.Name, change.Body, how)
}

// refine takes the server's word on a kind whose defaults and list keys only it knows.
func refine(change *Change, result *kube.Object) {
	if change.Action != Update || kcc.Manages(change.Ref.ID) {
		return
	}
	after := treeOf(result.Map())
	if owned := ownershipOf(change.Live); owned.byKubectl {
		dropUnwanted(after, change.Body, owned.ours, owned.others)
	}
	if change.Fields = fieldChanges(change.Ref.ID, change.Live.Map(), after); len(change.Fields) == 0 {
		change.Action = Unchanged
	}
}

type conflict struct{ manager, field string }

var conflictingManager = regexp.MustCompile(`conflicts? with "([^"]*)"`)

func conflictsIn(err error) []conflict {
	var conflicts []conflict
	for _, cause := range detailsOf(err).Causes {
		if match := conflictingManager.FindStringSubmatch(cause.Message); cause.Type == metav1.CauseTypeFieldManagerConflict && match != nil {
			conflicts = append(conflicts, conflict{manager: match[1], field: strings.TrimPrefix(cause.Field, ".")})
		}
	}
	return conflicts
}

func detailsOf(err error) metav1.StatusDetails {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && status.ErrStatus.Details != nil {
		return *status.ErrStatus.Details
	}
	return metav1.StatusDetails{}
}

func lacksNamespace(err error) bool {
	return apierrors.IsNotFound(err) && detailsOf(err).Kind == "namespaces"
}

// Refused reports whether the server answered a write and said no. Server-side apply calls a bad field an internal error.
func Refused(err error) bool {
	status, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered {
		return errors.Is(err, kube.ErrNotServed)
	}
	code := status.ErrStatus.Code
	return code < http.StatusInternalServerError && code != http.StatusUnauthorized && code != http.StatusTooManyRequests ||
		strings.Contains(status.ErrStatus.Message, "failed to create typed patch object")
}

var refusedField = regexp.MustCompile(`immutable field\(s\): \[([\w.]+)|: \.([\w.]+): |unknown field "([\w.]+)"`)

// Refusal explains a write that the server did not take.
func Refusal(client *kube.Client, change *Change, err error) finding.Finding {
	o := change.Source
	byWebhook := strings.Contains(err.Error(), "admission webhook")
	switch {
	case o == nil || !Refused(err):
		return client.Explain("write "+change.Ref.Short(), err)
	case apierrors.IsForbidden(err) && !byWebhook && strings.Contains(err.Error(), " cannot "):
		return o.Root().Blame(client.Explain("write "+o.Short(), err))
	}
	field := o.Root()
	if causes := detailsOf(err).Causes; len(causes) > 0 {
		field = fieldNamed(o, causes[0].Field)
	}
	if match := refusedField.FindStringSubmatch(err.Error()); match != nil {
		if field = fieldNamed(o, match[2]+match[3]); match[1] != "" {
			field = fieldNamed(o, "spec."+match[1])
		}
	}
	text := withoutSecrets(o, err.Error())
	if strings.Contains(text, "immutable") {
		return field.Errorf(rule.ImmutableField, "the server refuses the change: %s", text).WithFix("%s", replacementAdvice(o.ID))
	}
	return field.Errorf(rule.WriteRefused, "the server refuses %s: %s", o.Short(), text).WithFix("change the object as the message says")
}

// fieldNamed finds the field that a server's message names, or the nearest one above it.
func fieldNamed(o *manifest.Object, name string) manifest.Field {
	nearest := o.Root()
	nearest.Visit(func(f manifest.Field) bool {
		if rest, inside := strings.CutPrefix(name, strings.Join(f.Path, ".")); inside && len(f.Path) > len(nearest.Path) && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			nearest = f
		}
		return true
	})
	return nearest
}

// WebhookDown reports whether a write failed because an admission webhook did not answer.
func WebhookDown(err error) bool { return strings.Contains(err.Error(), "failed calling webhook") }
