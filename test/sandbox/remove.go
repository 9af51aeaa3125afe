package sandbox

import (
	"maps"
	"slices"
)

// parentFields are the references that the controller resolves before it deletes a resource.
var parentFields = map[string][]string{
	kindPool: {"clusterRef"}, "SQLDatabase": {"instanceRef"}, "SQLUser": {"instanceRef"},
	kindGrant: {"resourceRef", "memberFrom"},
}

func (a *attempt) remove() error {
	held := a.object.GetFinalizers()
	stopped, _ := a.undefended.Load(a.object.GetNamespace())
	if a.paused.Load() || stopped == true && slices.Contains(held, finalizers[1]) {
		return errRetry
	}
	if !slices.Contains(held, finalizers[0]) {
		return nil
	}
	a.report("Deleting", "Deletion in progress")
	if a.object.GetAnnotations()[prefix+"deletion-policy"] != "abandon" && a.err == nil {
		if err := a.deleteResource(); err != nil {
			return err
		}
	}
	a.report("Deleted", "Successfully deleted")
	others := slices.DeleteFunc(a.object.GetFinalizers(), func(name string) bool {
		return slices.Contains(finalizers, name)
	})
	a.patch(manager, "", map[string]any{"finalizers": others}, nil)
	return nil
}

func (a *attempt) deleteResource() error {
	parents := specOf(a.object)
	maps.DeleteFunc(parents, func(field string, _ any) bool {
		return !slices.Contains(parentFields[a.object.GetKind()], field)
	})
	switch reason, message := a.unresolved(parents); reason {
	case "DependencyNotFound": // an orphan is let go with no call, even where its parent was only abandoned
		return nil
	case "DependencyNotReady":
		a.report(reason, message)
		return errRetry
	}
	if err := a.sandbox.Cloud.delete(a.ctx, a.resource()); err != nil {
		a.report("DeleteFailed", "Delete call failed: error deleting resource: [{0 "+err.Error()+"  []}]")
		return errRetry
	}
	return nil
}
