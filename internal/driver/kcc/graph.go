package kcc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kfgke/kfgke/internal/manifest"
)

// Graph says what must be ready before an object is written. It never has a cycle.
type Graph struct {
	Needs map[manifest.ID][]manifest.ID
	// Cycles are the references that were left out because they close one.
	Cycles []Reference
}

// The API behind each group whose name differs from it.
var apiNames = map[string]string{"sql": "sqladmin", "kms": "cloudkms", "resourcemanager": "cloudresourcemanager", "filestore": "file"}

// Graph orders the set. Config Connector retries a blocked object on a timer of up to two
// minutes, so writing each one only when it can succeed saves that time and the false errors.
func (s *Set) Graph() Graph {
	g := Graph{Needs: map[manifest.ID][]manifest.ID{}}
	for _, o := range s.Objects {
		for _, reference := range References(o) {
			if target := s.Resolve(reference); target != nil && !g.add(o, target) {
				g.Cycles = append(g.Cycles, reference)
			}
		}
	}
	for _, o := range s.Objects {
		g.add(o, s.Find("Namespace", "", o.Namespace))
		g.add(o, s.DefinitionOf(o))
	}
	s.orderByService(g)
	s.orderGKE(g)
	return g
}

// DefinitionOf returns the CRD of an object's kind, if the set declares it.
func (s *Set) DefinitionOf(o *manifest.Object) *manifest.Object {
	for _, crd := range s.OfKind("CustomResourceDefinition") {
		if o.Is(manifest.Text(crd.Node, "spec", "group"), manifest.Text(crd.Node, "spec", "names", "kind")) {
			return crd
		}
	}
	return nil
}

func (s *Set) orderByService(g Graph) {
	services := map[[2]string]*manifest.Object{}
	for _, service := range s.OfKind(KindService) {
		key := [2]string{s.Project(service), strings.TrimSuffix(CloudName(service).Text(), ".googleapis.com")}
		services[key] = cmp.Or(services[key], service)
	}
	for _, o := range s.Objects {
		api, _, _ := strings.Cut(o.Group, ".")
		if o.Kind == KindMember && manifest.Text(o.Node, "spec", "resourceRef", "kind") == "Project" {
			api = "resourcemanager"
		}
		if Manages(o.ID) && o.Kind != KindService {
			g.add(o, services[[2]string{s.Project(o), cmp.Or(apiNames[api], api)}])
		}
		if Is(o.ID, KindCluster) {
			g.add(o, services[[2]string{s.Project(o), "compute"}])
		}
	}
}

func (s *Set) orderGKE(g Graph) {
	grants := map[string][]*manifest.Object{}
	for _, grant := range s.OfKind(KindMember) {
		member, _, _ := strings.Cut(strings.TrimPrefix(s.Member(grant), "serviceAccount:"), "[")
		grants[member] = append(grants[member], grant)
	}
	pools := s.Pools()
	for _, pool := range pools {
		g.add(pool.Object, pool.Cluster)
		// Nodes register only once their account has its roles.
		for _, grant := range grants[s.Email(pool.Field.Key("serviceAccountRef"))] {
			g.add(pool.Object, grant)
		}
		// GKE taints a GPU pool only if the cluster already has another kind.
		for _, other := range pools {
			if pool.GPUType != "" && pool.Cluster != nil && other.Cluster == pool.Cluster && other.RunsSystemPods() {
				g.add(pool.Object, other.Object)
			}
		}
	}
	// A project's identity pool comes into being with its first cluster.
	for _, cluster := range s.OfKind(KindCluster) {
		for _, grant := range grants[WorkloadPool(cluster).Text()] {
			if !g.needsKind(grant.ID, KindCluster) {
				g.add(grant, cluster)
			}
		}
	}
}

func (g Graph) needsKind(id manifest.ID, kind string) bool {
	return slices.ContainsFunc(g.Needs[id], func(need manifest.ID) bool { return need.Kind == kind })
}

// WorkloadPool is a cluster's Workload Identity pool, under its current or its legacy key.
func WorkloadPool(cluster *manifest.Object) manifest.Field {
	identity := cluster.At("spec.workloadIdentityConfig")
	return identity.Key("workloadPool").Or(identity.Key("identityNamespace"))
}

// add makes o wait for need, unless that would close a cycle.
func (g Graph) add(o, need *manifest.Object) bool {
	if need == nil || slices.Contains(g.Needs[o.ID], need.ID) {
		return true
	}
	if g.reaches(need.ID, o.ID, map[manifest.ID]bool{}) {
		return false
	}
	g.Needs[o.ID] = append(g.Needs[o.ID], need.ID)
	return true
}

func (g Graph) reaches(from, to manifest.ID, seen map[manifest.ID]bool) bool {
	if from == to || seen[from] {
		return from == to
	}
	seen[from] = true
	return slices.ContainsFunc(g.Needs[from], func(next manifest.ID) bool { return g.reaches(next, to, seen) })
}

// Reversed says what must be gone before each object is deleted.
func (g Graph) Reversed() map[manifest.ID][]manifest.ID {
	dependents := map[manifest.ID][]manifest.ID{}
	for id, needs := range g.Needs {
		for _, need := range needs {
			dependents[need] = append(dependents[need], id)
		}
	}
	return dependents
}
