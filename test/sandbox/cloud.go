package sandbox

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http/httptest"
	"reflect"
	"slices"
	"sync"
	"time"
)

// ID names a cloud resource. Cluster is set for a node pool.
type ID struct{ Project, Kind, Cluster, Name string }

// Resource is a cloud resource, kept as the spec that made it.
type Resource struct {
	ID
	Spec               map[string]any
	Labels             map[string]string
	RemovesDefaultPool bool
	// Fault is set for a resource that exists in the ERROR state.
	Fault string
}

func (r Resource) same(other Resource) bool {
	return reflect.DeepEqual(r.Spec, other.Spec) && maps.Equal(r.Labels, other.Labels)
}

// Trouble is how Google Cloud misbehaves for the resources of one kind, or for one of them.
type Trouble struct {
	Kind, Name string
	// Call is read, create, update or delete.
	Call string
	// Delay passes before the answer. Message, if set, is the error.
	Delay   time.Duration
	Message string
	// Leaves makes a failed create leave the resource behind, in the ERROR state.
	Leaves bool
	// Until names a Service whose creation ends the trouble, as enabling an API does.
	Until string
	// Times limits how often it happens; 0 is always.
	Times int
}

// Cloud stands in for Google Cloud. Each project has its own resources and troubles.
type Cloud struct {
	// Token is the one access token that it, and the API server, accept.
	Token string

	server    *httptest.Server
	durations map[string]time.Duration

	lock       sync.Mutex
	resources  map[ID]Resource
	troubles   map[string][]*Trouble
	quotas     map[string]map[string]float64
	busy       map[ID]bool
	history    map[string][]string
	management managementCluster
}

func newCloud(durations map[string]time.Duration, token string) *Cloud {
	c := &Cloud{
		Token: token, durations: durations, resources: map[ID]Resource{}, troubles: map[string][]*Trouble{},
		quotas: map[string]map[string]float64{}, busy: map[ID]bool{}, history: map[string][]string{},
	}
	c.server = httptest.NewServer(c.routes())
	return c
}

// URL is the address of the REST APIs.
func (c *Cloud) URL() string { return c.server.URL }

// Misbehave replaces a project's troubles. With none, the project is healthy again.
func (c *Cloud) Misbehave(project string, troubles ...Trouble) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.troubles[project] = nil
	for _, trouble := range troubles {
		c.troubles[project] = append(c.troubles[project], &trouble)
	}
}

// SetQuotas replaces some of a project's ample limits.
func (c *Cloud) SetQuotas(project string, limits map[string]float64) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.quotas[project] = limits
}

// Find looks a resource up.
func (c *Cloud) Find(id ID) (Resource, bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	resource, exists := c.resources[id]
	return resource, exists
}

// Store puts a resource there behind the controller's back.
func (c *Cloud) Store(resource Resource) {
	c.lock.Lock()
	defer c.lock.Unlock()
	c.resources[resource.ID] = resource
}

// History lists a project's completed changes in order, each as "CALL KIND/NAME".
func (c *Cloud) History(project string) []string {
	c.lock.Lock()
	defer c.lock.Unlock()
	return slices.Clone(c.history[project])
}

func (c *Cloud) trouble(id ID, call string) Trouble {
	c.lock.Lock()
	defer c.lock.Unlock()
	for i, trouble := range c.troubles[id.Project] {
		if trouble.Kind != id.Kind || trouble.Call != call || trouble.Name != "" && trouble.Name != id.Name {
			continue
		}
		if _, enabled := c.resources[ID{Project: id.Project, Kind: "Service", Name: trouble.Until}]; enabled {
			continue
		}
		if trouble.Times--; trouble.Times == 0 {
			c.troubles[id.Project] = slices.Delete(c.troubles[id.Project], i, i+1)
		}
		return *trouble
	}
	return Trouble{}
}

func (c *Cloud) fault(id ID, call string) error {
	if trouble := c.trouble(id, call); trouble.Message != "" {
		return errors.New(trouble.Message)
	}
	return nil
}

// operate takes as long as a call does, and then makes its change unless it fails.
func (c *Cloud) operate(ctx context.Context, id ID, call string, change func(Trouble)) error {
	trouble := c.trouble(id, call)
	if call == "create" && trouble.Message == "" {
		trouble.Delay += c.durations[id.Kind]
	}
	c.lock.Lock()
	c.busy[id] = true
	c.lock.Unlock()
	select {
	case <-time.After(trouble.Delay):
	case <-ctx.Done():
	}
	c.lock.Lock()
	defer c.lock.Unlock()
	delete(c.busy, id)
	if trouble.Message == "" || trouble.Leaves {
		change(trouble)
		c.history[id.Project] = append(c.history[id.Project], call+" "+id.Kind+"/"+id.Name)
	}
	if trouble.Message != "" {
		return errors.New(trouble.Message)
	}
	return nil
}

func (c *Cloud) put(ctx context.Context, wanted Resource) error {
	if _, exists := c.Find(ID{Project: wanted.Project, Kind: "ContainerCluster", Name: wanted.Cluster}); wanted.Cluster != "" && !exists {
		return fmt.Errorf("googleapi: Error 404: Not found: projects/%s/clusters/%s., notFound", wanted.Project, wanted.Cluster)
	}
	call := "create"
	if existing, exists := c.Find(wanted.ID); exists { // the default pool is removed only at creation
		call, wanted.RemovesDefaultPool, wanted.Fault = "update", existing.RemovesDefaultPool, existing.Fault
	}
	return c.operate(ctx, wanted.ID, call, func(trouble Trouble) {
		if trouble.Leaves {
			wanted.Fault = trouble.Message
		}
		c.resources[wanted.ID] = wanted
	})
}

func (c *Cloud) delete(ctx context.Context, id ID) error {
	if _, exists := c.Find(id); !exists {
		return nil
	}
	return c.operate(ctx, id, "delete", func(Trouble) {
		maps.DeleteFunc(c.resources, func(other ID, _ Resource) bool {
			return other == id || id.Kind == "ContainerCluster" && other.Project == id.Project && other.Cluster == id.Name
		})
	})
}
