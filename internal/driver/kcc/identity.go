package kcc

import (
	"cmp"
	"strings"

	"github.com/kfgke/kfgke/internal/manifest"
)

// Email is the address of the account that a serviceAccountRef means, or "".
func (s *Set) Email(reference manifest.Field) string {
	name := reference.Key("name").Text()
	if account := s.Named(KindAccount, reference); account != nil {
		return CloudName(account).Text() + "@" + s.Project(account) + ".iam.gserviceaccount.com"
	} else if name != "" {
		return name + "@" + s.Project(reference.Object) + ".iam.gserviceaccount.com"
	}
	return lastSegment(reference.Key("external").Text())
}

// Member is whom an IAMPolicyMember grants its role to.
func (s *Set) Member(o *manifest.Object) string {
	if reference := o.At("spec.memberFrom.serviceAccountRef"); reference.Exists() {
		return "serviceAccount:" + s.Email(reference)
	}
	for _, other := range o.At("spec.memberFrom").Entries() {
		return other.Name() + ":" + other.Key("name").Text()
	}
	return o.At("spec.member").Text()
}

// NameOf is the cloud name of what a reference points at, by either of its forms.
func (s *Set) NameOf(kind string, reference manifest.Field) string {
	if kind == KindAccount {
		return s.Email(reference)
	}
	if target := s.Named(kind, reference); target != nil {
		return CloudName(target).Text()
	}
	return cmp.Or(reference.Key("name").Text(), lastSegment(reference.Key("external").Text()))
}

func lastSegment(text string) string { return text[strings.LastIndex(text, "/")+1:] }

// parents are the references that form part of a resource's cloud name.
var parents = map[string]bool{"clusterRef": true, "instanceRef": true, "keyRingRef": true, "routerRef": true, "managedZoneRef": true, "bucketRef": true}

// CloudIdentity is equal for two objects that stand for one cloud resource. Deleting either
// deletes the resource, while the other stays Ready. It is "" for other objects.
func (s *Set) CloudIdentity(o *manifest.Object) string {
	if !Manages(o.ID) {
		return ""
	}
	if resource := o.At("spec.resourceRef"); resource.Exists() && strings.HasPrefix(o.Kind, "IAM") {
		kind := resource.Key("kind").Text()
		return strings.Join([]string{o.Kind, kind, cmp.Or(s.NameOf(kind, resource), s.Project(o)), o.At("spec.role").Text(), s.Member(o),
			o.At("spec.condition.title").Text(), o.At("spec.condition.expression").Text()}, "|")
	}
	if o.Kind == "StorageBucket" { // bucket names are global
		return o.Kind + "|" + CloudName(o).Text()
	}
	parts := []string{o.Kind, s.Project(o), CloudName(o).Text(), o.At("spec.host").Text()}
	if o.Kind != "SQLInstance" { // instance names are unique in their project
		parts = append(parts, o.At("spec.location").Or(o.At("spec.region")).Or(o.At("spec.zone")).Text())
	}
	for _, reference := range References(o) {
		if parents[reference.Key] && len(reference.Field.Path) == 2 {
			parts = append(parts, s.NameOf(reference.Kind, reference.Field))
		}
	}
	return strings.Join(parts, "|")
}

// Parent returns the object of the set that takes this one with it when it is deleted, or nil.
func (s *Set) Parent(o *manifest.Object) *manifest.Object {
	if o.Kind == KindPool {
		return s.ClusterOf(o)
	}
	for _, reference := range References(o) {
		if (parents[reference.Key] || reference.Key == "resourceRef") && len(reference.Field.Path) == 2 {
			return s.Resolve(reference)
		}
	}
	return nil
}
