package cli

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/user"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/rest"

	"github.com/kfgke/kfgke/internal/check"
	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/engine/apply"
	"github.com/kfgke/kfgke/internal/engine/inventory"
	"github.com/kfgke/kfgke/internal/finding"
	"github.com/kfgke/kfgke/internal/finding/rule"
	"github.com/kfgke/kfgke/internal/google/api"
	"github.com/kfgke/kfgke/internal/kube"
	"github.com/kfgke/kfgke/internal/shell"
	"github.com/kfgke/kfgke/internal/source/config"
	"github.com/kfgke/kfgke/internal/source/render"
)

// namesCluster reports whether a flag points at a cluster.
func (f *flags) namesCluster() bool {
	return f.kubeconfig != "" || f.context != "" || f.managementCluster != ""
}

// connect reaches the management cluster: by the flags, else the environment, else the config, else the current context.
func (a *app) connect(ctx context.Context, source *render.Result) (*kube.Client, error) {
	var management config.Management
	if source.Config != nil {
		management = source.Config.Spec.Management
	}
	cluster := a.flags.managementCluster
	if cluster != "" && a.flags.context != "" {
		return nil, usage("--context and --management-cluster each name the cluster").WithFix("pass one of them")
	}
	if !a.flags.namesCluster() {
		cluster = cmp.Or(os.Getenv("KFGKE_MANAGEMENT_CLUSTER"), management.Cluster)
	}
	var client *kube.Client
	var err error
	if cluster != "" {
		client, err = a.connectThroughGKE(ctx, cluster)
	} else {
		client, err = kube.FromKubeconfig(a.flags.kubeconfig, cmp.Or(a.flags.context, management.Context))
	}
	if found, ok := errors.AsType[finding.Finding](err); ok && found.Rule == rule.Kubeconfig && a.flags.context == "" && management.Context != "" {
		err = found.At(source.Config.Source.At("spec.management.context").Pos())
	}
	if err == nil {
		client.Namespace = cmp.Or(a.flags.namespace, management.Namespace, client.Namespace)
	}
	return client, err
}

func (a *app) connectThroughGKE(ctx context.Context, text string) (*kube.Client, error) {
	name, err := api.ParseClusterName(text)
	if err != nil {
		return nil, usage("the management cluster: %v", err).WithFix("write PROJECT/LOCATION/NAME")
	}
	if err := a.needGoogle(ctx, "reaching "+text); err != nil {
		return nil, err
	}
	server, authority, err := a.endpointOf(ctx, name)
	if err != nil {
		return nil, err
	}
	settings := &rest.Config{Host: server, TLSClientConfig: rest.TLSClientConfig{CAData: authority}, WrapTransport: a.google.Authorize}
	return kube.New(settings, text, "default")
}

// endpointOf asks GKE for a cluster's address and certificate authority. A DNS endpoint has a public one.
func (a *app) endpointOf(ctx context.Context, name api.ClusterName) (server string, authority []byte, err error) {
	cluster, err := a.google.Cluster(ctx, name)
	if err != nil {
		return "", nil, googleFault("read the cluster "+name.String(), err)
	}
	endpoints := cluster.GetControlPlaneEndpointsConfig()
	ip := endpoints.GetIpEndpointsConfig()
	if dns := endpoints.GetDnsEndpointConfig().GetEndpoint(); dns != "" && ip != nil && ip.Enabled != nil && !ip.GetEnabled() {
		return "https://" + dns, nil, nil
	}
	authority, err = base64.StdEncoding.DecodeString(cluster.GetMasterAuth().GetClusterCaCertificate())
	if err != nil || cluster.GetEndpoint() == "" {
		return "", nil, finding.Errorf(rule.ClusterUnavailable, "%s has no endpoint yet: it is %s", name, cluster.GetStatus()).WithFix("wait until it runs")
	}
	return "https://" + cluster.GetEndpoint(), authority, nil
}

// googleFault tells an answer that says no from no answer.
func googleFault(doing string, err error) finding.Finding {
	if answer, ok := errors.AsType[*api.Error](err); ok && answer.Code >= 400 && answer.Code < 500 && answer.Code != 429 {
		return finding.Errorf(rule.GoogleRefused, "cannot %s: %v", doing, err).WithFix("check the project, location and name, and that the caller has roles/container.clusterViewer")
	}
	return finding.Errorf(rule.GoogleUnavailable, "cannot %s: %v", doing, err).WithFix("check the network and the credentials, then run again")
}

// open connects, and gives the objects their namespaces.
func (a *app) open(ctx context.Context, source *render.Result) (*kube.Client, error) {
	// Alone, a base has the folder's inventory without its patches and added objects.
	if owner, isBase := render.Owner(source.Path); isBase && source.Path != "" && source.Path != "-" {
		return nil, usage("this is the generated base of %s, without its patches and its other objects", owner).WithFix("name the folder: %s", shell.Word(owner))
	}
	client, err := a.connect(ctx, source)
	if err != nil {
		return nil, err
	}
	if err := check.Place(ctx, client, source.Objects, client.Namespace); err != nil {
		return nil, client.Explain("look the kinds up", err)
	}
	return client, nil
}

// home is where the inventory and the lock live: the config's namespace, else the cluster's or the first object's.
func home(source *render.Result, set *kcc.Set, fallback string) string {
	for _, o := range append(set.OfKind(kcc.KindCluster), source.Objects...) {
		if o.Namespace != "" {
			return o.Namespace
		}
	}
	return fallback
}

// inventoryID is --inventory, else the config's, else the name of the one cluster that the source declares or refers to.
func (a *app) inventoryID(source *render.Result, set *kcc.Set) (string, error) {
	id := a.flags.inventory
	if id == "" && source.Config != nil {
		id = cmp.Or(source.Config.Spec.Inventory, source.Config.Metadata.Name)
	}
	if clusters := set.OfKind(kcc.KindCluster); id == "" && len(clusters) == 1 {
		id = clusters[0].Name
	} else if id == "" && len(clusters) == 0 && source.Partial() {
		id = referredCluster(set)
	}
	if id == "" {
		return "", finding.Errorf(rule.InventoryID, "the source has no single ContainerCluster to name its inventory after").At(finding.Pos{File: source.Dir}).
			WithFix("pass --inventory ID, the same on every run")
	}
	if faults := append(validation.IsDNS1123Subdomain(id), validation.IsValidLabelValue(id)...); len(faults) > 0 {
		return "", finding.Errorf(rule.InventoryID, "%q cannot name an inventory", id).WithFix("pass --inventory with up to 63 lower-case letters, digits and dashes")
	}
	return id, nil
}

// referredCluster lets a file of pools join the inventory of their cluster. A folder may not: it would prune that cluster.
func referredCluster(set *kcc.Set) string {
	name := ""
	for _, pool := range set.OfKind(kcc.KindPool) {
		cluster := pool.At("spec.clusterRef.name").Text()
		if name != "" && cluster != name {
			return ""
		}
		name = cluster
	}
	return name
}

func (a *app) loadInventory(ctx context.Context, client *kube.Client, source *render.Result, set *kcc.Set) (*inventory.Inventory, error) {
	id, err := a.inventoryID(source, set)
	if err != nil {
		return nil, err
	}
	loaded, err := inventory.Load(ctx, client, id, home(source, set, client.Namespace))
	if err != nil {
		return nil, client.Explain("read the inventory", err)
	}
	return loaded, nil
}

func (a *app) engine(client *kube.Client, set *kcc.Set, held *inventory.Inventory) *apply.Engine {
	return &apply.Engine{Client: client, Google: a.google, NoGoogle: a.noGoogle, Set: set, Inventory: held, Limits: a.flags.limits, Holder: holder()}
}

// holder says who runs this, for a second writer to read.
func holder() string {
	if job := os.Getenv("CI_JOB_URL"); job != "" {
		return job
	}
	name := "someone"
	if current, err := user.Current(); err == nil {
		name = current.Username
	}
	host, _ := os.Hostname()
	return strings.ToValidUTF8(fmt.Sprintf("%s@%s (process %d)", name, host, os.Getpid()), "?")
}
