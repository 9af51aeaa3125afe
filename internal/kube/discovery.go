package kube

import (
	"context"
	"path"
	"slices"

	discoveryv2 "k8s.io/api/apidiscovery/v2"
	"k8s.io/client-go/rest"
)

// Served is a kind whose objects can be listed and deleted, at its preferred version.
type Served struct {
	Type
	Namespaced bool
}

// aggregated asks for every group in one answer, as servers since Kubernetes 1.27 give it.
const aggregated = "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList," +
	"application/json;g=apidiscovery.k8s.io;v=v2beta1;as=APIGroupDiscoveryList"

// Served lists every kind that the server stores.
func (c *Client) Served(ctx context.Context) ([]Served, error) {
	var all []Served
	for _, root := range []string{"/api", "/apis"} {
		groups, err := decode[discoveryv2.APIGroupDiscoveryList](c.send(ctx, func() *rest.Request {
			return c.rest.Get().AbsPath(root).SetHeader("Accept", aggregated)
		}))
		if err != nil {
			return nil, err
		}
		for _, group := range groups.Items {
			all = append(all, c.kindsOf(group)...)
		}
	}
	return all, nil
}

// kindsOf also saves each kind's own lookup. The server lists the preferred version first.
func (c *Client) kindsOf(group discoveryv2.APIGroupDiscovery) (kinds []Served) {
	seen := map[string]bool{}
	for _, version := range group.Versions {
		for _, resource := range version.Resources {
			stored := slices.Contains(resource.Verbs, "list") && slices.Contains(resource.Verbs, "delete")
			if !stored || resource.ResponseKind == nil || seen[resource.Resource] {
				continue
			}
			seen[resource.Resource] = true
			t := Type{path.Join(group.Name, version.Version), resource.ResponseKind.Kind}
			served := Served{t, resource.Scope == discoveryv2.ScopeNamespace}
			kinds = append(kinds, served)

			known := c.groupVersion(t)
			known.Lock()
			known.resources[t.Kind] = Resource{resource.Resource, served.Namespaced}
			known.Unlock()
		}
	}
	return kinds
}

func (c *Client) groupVersion(t Type) *groupVersion {
	entry, _ := c.discovery.LoadOrStore(t.APIVersion, &groupVersion{resources: map[string]Resource{}})
	return entry.(*groupVersion)
}
