package plan

import (
	"slices"

	"github.com/kfgke/kfgke/internal/driver/kcc"
	"github.com/kfgke/kfgke/internal/manifest"
)

// neededBy maps each of the leaving objects that the staying ones need, directly or not, to one that needs it.
func neededBy(staying, leaving []*manifest.Object) map[manifest.ID]manifest.ID {
	if len(leaving) == 0 {
		return nil
	}
	set := kcc.NewSet(slices.Concat(staying, leaving))
	goes := map[*manifest.Object]bool{}
	for _, o := range leaving {
		goes[o] = true
	}
	// What a staying object also declares outlives the leaving one, so external references to it hold.
	declared := identities(set, staying)
	lost := slices.DeleteFunc(slices.Clone(leaving), func(o *manifest.Object) bool { return declared[set.CloudIdentity(o)] })
	users := map[manifest.ID]manifest.ID{}
	for queue := slices.Clone(staying); len(queue) > 0; queue = queue[1:] {
		user := queue[0]
		needs := needsOf(set, user, lost)
		for _, o := range leaving {
			isHome := o.Is("", "Namespace") && o.Name == user.Namespace
			// An account is of no use without its roles.
			isGrant := goes[user] && kcc.Is(user.ID, kcc.KindAccount) && kcc.Is(o.ID, kcc.KindMember) && set.Member(o) == "serviceAccount:"+referenceName(set, user)
			if isHome || isGrant {
				needs = append(needs, o)
			}
		}
		for _, need := range needs {
			if !goes[need] {
				continue
			}
			if _, seen := users[need.ID]; !seen {
				users[need.ID] = user.ID
				queue = append(queue, need)
			}
		}
	}
	return users
}

// needsOf returns what an object refers to by name, and those of the candidates that it refers to as external. Some may be nil.
func needsOf(set *kcc.Set, user *manifest.Object, candidates []*manifest.Object) []*manifest.Object {
	needs := []*manifest.Object{set.DefinitionOf(user)}
	for _, reference := range kcc.References(user) {
		// The nodeConfig of a removed default pool is never read again.
		if kcc.RemovesDefaultPool(user) && under(reference.Field.Path, "spec.nodeConfig") {
			continue
		}
		needs = append(needs, set.Resolve(reference))
		for _, o := range candidates {
			if o.Kind == reference.Kind && reference.External().Exists() && set.NameOf(o.Kind, reference.Field) == referenceName(set, o) {
				needs = append(needs, o)
			}
		}
	}
	return needs
}

// referenceName is how an external reference ends that means this object.
func referenceName(set *kcc.Set, o *manifest.Object) string {
	if kcc.Is(o.ID, kcc.KindAccount) {
		return kcc.CloudName(o).Text() + "@" + set.Project(o) + ".iam.gserviceaccount.com"
	}
	return kcc.CloudName(o).Text()
}

func identities(set *kcc.Set, objects []*manifest.Object) map[string]bool {
	all := map[string]bool{}
	for _, o := range objects {
		all[set.CloudIdentity(o)] = true
	}
	delete(all, "")
	return all
}
