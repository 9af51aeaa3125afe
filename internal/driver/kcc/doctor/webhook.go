package doctor

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
)

// webhook tries a dry run, since a pod that is ready may still be out of the API server's reach.
func (d Doctor) webhook(ctx context.Context, r *finding.Examination) {
	probe := metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: clusterType.APIVersion, Kind: clusterType.Kind},
		ObjectMeta: metav1.ObjectMeta{Name: "kfgke-doctor", Namespace: d.Namespace},
	}
	// The caller is likelier to have the right to create a kind of the source's.
	if i := slices.IndexFunc(d.Set.Objects, func(o *manifest.Object) bool { return kcc.Manages(o.ID) }); i >= 0 {
		o := d.Set.Objects[i]
		probe.APIVersion, probe.Kind, probe.Namespace = o.APIVersion, o.Kind, o.Namespace
	}
	kind := kube.Type{APIVersion: probe.APIVersion, Kind: probe.Kind}
	if _, err := d.Client.Resource(ctx, kind); err != nil {
		return // the look at the kinds reports it
	}
	_, err := d.Client.Create(ctx, kind, probe.Namespace, probe, kube.Write{DryRun: true})
	switch answered := err == nil || apierrors.IsInvalid(err) || strings.Contains(err.Error(), "admission webhook"); {
	case answered:
		r.Pass("webhook", "a dry run is answered")
	case kube.WebhookDown(err) || ctx.Err() != nil:
		r.Add(finding.Errorf(rule.ControllerDown, "the API server gets no answer from an admission webhook: %v", err).
			WithFix("see whether the pods of %s run in %s; on a private cluster, let the control plane reach their "+
				"port through the firewall", webhookPods, systemNamespace))
	default:
		r.Skip("webhook", "a dry run could not be tried: %v", err)
	}
}
