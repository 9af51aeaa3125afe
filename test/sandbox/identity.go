package sandbox

import (
	"cmp"
	"maps"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

const (
	kindCluster  = "ContainerCluster"
	kindPool     = "ContainerNodePool"
	kindInstance = "SQLInstance"
	kindAccount  = "IAMServiceAccount"
	kindGrant    = "IAMPolicyMember"

	accountDomain = ".iam.gserviceaccount.com"
)

// Grant gives a member a role on a resource. A project is the ID {Project: P, Kind: "Project", Name: P}.
type Grant struct {
	On           ID
	Role, Member string
	// Object names the object that made it.
	Object string
}

// GrantID identifies a grant as IAM does, so that two objects can stand for one.
func GrantID(on ID, role, member string) ID {
	return ID{Project: on.Project, Kind: kindGrant, Name: on.Kind + "/" + on.Name + " " + role + " " + member}
}

func (g Grant) parents() []ID {
	if account, is := accountAt(strings.TrimPrefix(g.Member, "serviceAccount:")); is {
		return []ID{g.On, account}
	}
	return []ID{g.On}
}

func accountAt(email string) (id ID, isAccount bool) {
	address, isAccount := strings.CutSuffix(email, accountDomain)
	name, project, _ := strings.Cut(address, "@")
	return ID{Project: project, Kind: kindAccount, Name: name}, isAccount
}

func cloudName(object *unstructured.Unstructured) string {
	return cmp.Or(text(object.Object, "spec", "resourceID"), object.GetName())
}

func idOf(object *unstructured.Unstructured) ID {
	project := cmp.Or(object.GetAnnotations()[prefix+"project-id"], object.GetNamespace())
	return ID{Project: project, Kind: object.GetKind(), Name: cloudName(object)}
}

// resource is what the object asks of Google Cloud.
func (a *attempt) resource() Resource {
	id, spec := idOf(a.object), specOf(a.object)
	switch id.Kind {
	case kindGrant:
		return a.grant(spec)
	case kindPool:
		id.Cluster = a.referent(spec, "clusterRef").Name
	case "SQLDatabase", "SQLUser":
		id.Instance = a.referent(spec, "instanceRef").Name
	}
	for _, naming := range []string{"resourceID", "clusterRef", "instanceRef"} {
		delete(spec, naming)
	}
	labels := maps.Clone(a.object.GetLabels())
	maps.DeleteFunc(labels, func(name, _ string) bool { return strings.Contains(name, "/") })
	removesPool := a.object.GetAnnotations()[prefix+"remove-default-node-pool"] == "true"
	return Resource{ID: id, Spec: spec, Labels: labels, RemovesDefaultPool: removesPool}
}

func (a *attempt) grant(spec map[string]any) Resource {
	grant := &Grant{
		On: a.referent(spec, "resourceRef"), Role: text(spec, "role"), Member: text(spec, "member"),
		Object: a.object.GetName(),
	}
	if from, _ := spec["memberFrom"].(map[string]any); from["serviceAccountRef"] != nil {
		account := a.referent(from, "serviceAccountRef")
		grant.Member = "serviceAccount:" + account.Name + "@" + account.Project + accountDomain
	}
	id := GrantID(grant.On, grant.Role, grant.Member)
	if condition := text(spec, "condition", "expression"); condition != "" {
		id.Name += " if " + condition
	}
	return Resource{ID: id, Grant: grant}
}

// referent returns the resource that a reference stands for, by an object's name or by an external one.
func (a *attempt) referent(block map[string]any, field string) ID {
	reference, _ := block[field].(map[string]any)
	target, named := a.target(field, reference)
	if named {
		if object, err := a.get(a.ctx, target); err == nil {
			return idOf(object)
		}
	}
	project := idOf(a.object).Project
	name := path.Base(cmp.Or(target.name, text(reference, "external"), project))
	if account, is := accountAt(name); is {
		return account
	}
	if target.kind == "Project" {
		project = name
	}
	return ID{Project: project, Kind: target.kind, Name: name}
}
