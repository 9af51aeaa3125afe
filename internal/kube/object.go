package kube

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kfgke/kfgke/internal/manifest"
)

// Condition is one entry of status.conditions.
type Condition struct {
	Type, Status, Reason, Message, LastTransitionTime string
	ObservedGeneration                                int64
}

// Since is when the condition last turned true or false. It is zero if the object does not say.
func (c Condition) Since() time.Time {
	since, _ := time.Parse(time.RFC3339, c.LastTransitionTime)
	return since
}

// Status is what kfgke reads of any object's status.
type Status struct {
	Conditions         []Condition
	ObservedGeneration int64
	// These are set once Config Connector has seen the resource in Google Cloud.
	MasterVersion, Endpoint, SelfLink, ExternalRef string
}

// Object is a live object of any kind.
type Object struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	Status            Status

	raw []byte
}

// UnmarshalJSON keeps the bytes, and tolerates a status of another shape.
func (o *Object) UnmarshalJSON(data []byte) error {
	type plain Object
	o.raw = bytes.Clone(data)
	err := json.Unmarshal(data, (*plain)(o))
	if _, otherShape := errors.AsType[*json.UnmarshalTypeError](err); otherShape {
		return nil
	}
	return err
}

// ID names the object.
func (o *Object) ID() manifest.ID { return manifest.NewID(o.APIVersion, o.Kind, o.Namespace, o.Name) }

// Ref points at the object.
func (o *Object) Ref() Ref { return Ref{o.ID(), o.APIVersion} }

// Condition returns a condition, or the zero value.
func (o *Object) Condition(conditionType string) Condition {
	if i := slices.IndexFunc(o.Status.Conditions, func(c Condition) bool { return c.Type == conditionType }); i >= 0 {
		return o.Status.Conditions[i]
	}
	return Condition{}
}

// Map returns a fresh copy of the whole object as JSON values.
func (o *Object) Map() map[string]any {
	var fields map[string]any
	_ = kjson.Unmarshal(o.raw, &fields) // it has been decoded once already
	fields["apiVersion"], fields["kind"] = o.APIVersion, o.Kind
	return fields
}

// As decodes the object into a type of the caller's. Fields of another shape stay zero.
func As[T any](o *Object) T {
	var typed T
	_ = json.Unmarshal(o.raw, &typed)
	return typed
}

// Manifest returns the object in the form that rules and references read.
func (o *Object) Manifest() *manifest.Object {
	fields := o.Map()
	if metadata, ok := fields["metadata"].(map[string]any); ok {
		delete(metadata, "managedFields")
	}
	return manifest.NewObject(manifest.NodeOf(fields))
}

func decode[T any](body []byte, err error) (value T, _ error) {
	if err != nil {
		return value, err
	}
	return value, json.Unmarshal(body, &value)
}
