package cli

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kfgke/kfgke/internal/check/capacity"
	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/manifest"
	"github.com/kfgke/kfgke/internal/report"
	"github.com/kfgke/kfgke/internal/shell"
	"github.com/kfgke/kfgke/internal/source/render"
)

func (a *app) credentialsCommand() *cobra.Command {
	var use bool
	command := &cobra.Command{
		Use:   "credentials [PATH]",
		Short: "Add a kubeconfig context for the new cluster",
		Long: `Write the context gke_PROJECT_LOCATION_NAME as gcloud would, for gke-gcloud-auth-plugin.
No other entry changes, nor does the current context, so that kfgke still reaches the management cluster.`,
		Example: `  kfgke credentials kubeflow`,
		Run:     a.action(func(ctx context.Context, args []string) int { return a.runCredentials(ctx, args, use) }),
	}
	command.Flags().BoolVar(&use, "use", false, "also make it the current context")
	return command
}

func (a *app) runCredentials(ctx context.Context, args []string, use bool) int {
	path, ok := a.onePath(args)
	if !ok {
		return exitRefused
	}
	source := a.load(path)
	if source.Incomplete {
		a.doc.Add(source.Log)
		return exitRefused
	}
	set := kcc.NewSet(source.Objects)
	clusters := set.OfKind(kcc.KindCluster)
	if len(clusters) != 1 {
		return a.refuse(usage("%s declares %s", path, finding.Plural(len(clusters), "ContainerCluster")).WithFix("name a folder or file with exactly one"))
	}
	name := capacity.NameOf(set, clusters[0])
	entry := kube.GKEContext{Use: use}
	err := a.connectGoogle(ctx, api.Auto)
	if err == nil && a.google != nil && name.Project != "" {
		entry.Server, entry.Authority, err = a.endpointOf(ctx, name)
	} else if err == nil {
		err = a.endpointFromObject(ctx, source, clusters[0], &name, &entry)
	}
	if err != nil {
		return a.failWith(err)
	}
	entry.Name = fmt.Sprintf("gke_%s_%s_%s", name.Project, name.Location, name.Name)
	file, err := entry.Save(a.flags.kubeconfig)
	if err != nil {
		return a.refuse(finding.Errorf(rule.Kubeconfig, "it was left as it is: %v", err).At(finding.Pos{File: file}).WithFix("mend the file, or name another with --kubeconfig"))
	}
	a.doc.Context, a.doc.Files = entry.Name, []string{file}
	a.closing = func(p *report.Printer) {
		p.Line("Wrote the context %s to %s. Try: kubectl --context %s get nodes", entry.Name, file, shell.Word(entry.Name))
	}
	return exitDone
}

type masterAuth struct {
	MasterAuth struct {
		Authority string `json:"clusterCaCertificate"`
	} `json:"masterAuth"`
}

// clusterObject is where Config Connector keeps the authority: in the status, or in the spec under state-into-spec: merge.
type clusterObject struct {
	Spec   masterAuth `json:"spec"`
	Status struct {
		Observed masterAuth `json:"observedState"`
	} `json:"status"`
}

// endpointFromObject needs no Google credentials.
func (a *app) endpointFromObject(ctx context.Context, source *render.Result, o *manifest.Object, name *api.ClusterName, entry *kube.GKEContext) error {
	client, err := a.open(ctx, source)
	if err != nil {
		return err
	}
	live, err := client.Get(ctx, kube.TypeOf(o), o.Namespace, o.Name)
	if err != nil {
		return client.Explain("read "+o.Short(), err)
	}
	if live == nil || live.Status.Endpoint == "" {
		return o.Root().Errorf(rule.ClusterUnavailable, "%s has no endpoint yet", o.Short()).WithFix("run `kfgke apply` or `kfgke wait` first")
	}
	stored := kube.As[clusterObject](live)
	entry.Authority, err = base64.StdEncoding.DecodeString(cmp.Or(stored.Status.Observed.MasterAuth.Authority, stored.Spec.MasterAuth.Authority))
	if err != nil || len(entry.Authority) == 0 {
		return noCredentials(o.Short() + " does not hold its certificate authority, so GKE must be asked: " + a.noGoogle)
	}
	entry.Server, name.Project = "https://"+live.Status.Endpoint, cmp.Or(live.Annotations[kcc.ProjectID], name.Project, o.Namespace)
	return nil
}
