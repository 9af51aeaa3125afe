package e2e

import (
	"fmt"
	"slices"
)

const (
	firstZone  = "us-central1-a"
	secondZone = "us-central1-b"
	// mostFolders keeps the folders few enough to meet.
	mostFolders = 3
)

func (w *world) chance(percent int) bool { return w.random.IntN(100) < percent }

func oneOf[T any](w *world, choices []T) T { return choices[w.random.IntN(len(choices))] }

// freshName never repeats, so no two clusters differ by location alone: the stand-in cloud would take them for one.
func (w *world) freshName(stem string) string {
	w.names++
	return w.expand(fmt.Sprintf("%s-%d", stem, w.names))
}

func (w *world) otherNamespace(namespace string) string {
	return w.namespaces[1-slices.Index(w.namespaces, namespace)]
}

// declared lists the objects of a kind in all folders.
func (w *world) declared(kind string) (found []modelObject) {
	for _, f := range w.folders {
		for _, o := range f.objects {
			if o.kind == kind {
				found = append(found, o)
			}
		}
	}
	return found
}

// anyLink refers to an object of any folder, or to none if there is none.
func (w *world) anyLink(kind string) modelLink {
	targets := w.declared(kind)
	if len(targets) == 0 {
		return modelLink{}
	}
	return oneOf(w, targets).link(w.chance(40))
}

func (w *world) addObject(f *modelFolder, kind modelKind) {
	o := modelObject{zone: firstZone, abandon: w.chance(5), parent: w.anyLink(kind.parent)}
	o.objectKey = objectKey{kind.kind, f.namespace, w.freshName(kind.stem)}
	if kind.parent != "" {
		if o.zone = o.parent.zone; o.parent == (modelLink{}) {
			return
		}
	}
	if w.chance(60) {
		o.uses = w.anyLink(kind.uses)
	}
	if o.kind != kindCluster && w.chance(10) {
		o.namespace = w.otherNamespace(f.namespace)
	}
	f.objects = append(f.objects, o)
	w.note("%s: add %s", f.dir, o.describe())
}

func (w *world) addAny(f *modelFolder) { w.addObject(f, oneOf(w, modelKinds)) }

// addTwin declares a resource that some folder declares already.
func (w *world) addTwin(f *modelFolder) { w.addTwinFrom(oneOf(w, w.folders), f) }

func (w *world) addTwinFrom(source, f *modelFolder) {
	original := oneOf(w, source.objects)
	twin := original
	twin.namespace, twin.resourceID = f.namespace, original.cloudName()
	if _, taken := f.find(twin.objectKey); taken || twin.namespace == original.namespace {
		twin.name = w.freshName(modelKindOf(twin.kind).stem)
	}
	f.objects = append(f.objects, twin)
	w.note("%s: add a twin %s", f.dir, twin.describe())
}

// removeObject mostly takes along what refers to the object, as a careful user would.
func (w *world) removeObject(f *modelFolder) {
	doomed, careful := []objectKey{oneOf(w, f.objects).objectKey}, w.chance(75)
	for i := 0; careful && i < len(doomed); i++ {
		for _, o := range f.objects {
			if (o.parent.to == doomed[i] || o.uses.to == doomed[i]) && !slices.Contains(doomed, o.objectKey) {
				doomed = append(doomed, o.objectKey)
			}
		}
	}
	if len(doomed) < len(f.objects) {
		f.objects = slices.DeleteFunc(f.objects, func(o modelObject) bool { return slices.Contains(doomed, o.objectKey) })
		w.note("%s: remove %v", f.dir, doomed)
	}
}

func (w *world) editObject(f *modelFolder) {
	o := &f.objects[w.random.IntN(len(f.objects))]
	before, kind := o.describe(), modelKindOf(o.kind)
	oneOf(w, []func(){
		func() { o.size = 1 - o.size },
		func() { o.shape = 1 - o.shape },
		func() { o.abandon = !o.abandon },
		func() { o.parent.external = !o.parent.external },
		func() { o.uses.external = !o.uses.external },
		func() { o.uses = w.anyLink(kind.uses) },
	})()
	if o.describe() == before {
		w.editObject(f)
		return
	}
	w.note("%s: edit %s", f.dir, o.describe())
}

// renameAny gives an object a new name. Only its own folder learns of it.
func (w *world) renameAny(f *modelFolder) {
	o := &f.objects[w.random.IntN(len(f.objects))]
	old := *o
	o.name, o.resourceID = w.freshName(modelKindOf(o.kind).stem), ""
	if w.chance(60) {
		o.resourceID = old.cloudName()
	}
	f.repoint(old.objectKey, *o)
	w.note("%s: rename %s, and the references to it, to %s", f.dir, old.name, o.describe())
}

// copyFolder may give the copy its own inventory, namespace, names and location, or leave it the original's.
func (w *world) copyFolder(f *modelFolder) *modelFolder {
	twin := &modelFolder{dir: w.freshName("copy"), namespace: f.namespace, inventory: f.inventory}
	twin.objects = slices.Clone(f.objects)
	if w.chance(60) {
		twin.inventory = w.project + "-" + twin.dir
	}
	if w.chance(50) {
		twin.namespace = w.otherNamespace(f.namespace)
	}
	renames, relocates := w.chance(50), w.chance(50)
	for i := range twin.objects {
		o := &twin.objects[i]
		old := o.objectKey
		if twin.namespace != f.namespace {
			o.namespace = w.otherNamespace(o.namespace)
		}
		if renames && w.chance(80) {
			o.name, o.resourceID = w.freshName(modelKindOf(o.kind).stem), ""
			if relocates && o.kind == kindCluster {
				o.zone = secondZone
			}
		}
		twin.repoint(old, *o)
	}
	w.adoptFolder(twin, f)
	return twin
}

// adoptFolder adds a copy. A folder that makes room for it leaves its objects live.
func (w *world) adoptFolder(twin, original *modelFolder) {
	w.folders = append(w.folders[:min(len(w.folders), mostFolders-1)], twin)
	w.note("%s: a copy of %s, as the inventory %s", twin.dir, original.dir, twin.owner())
	for _, o := range twin.objects {
		w.note("    %s", o.describe())
	}
}

// relocated returns a copy that differs in nothing but the location.
func (w *world) relocated(f *modelFolder) *modelFolder {
	twin := &modelFolder{dir: w.freshName("moved"), namespace: f.namespace, inventory: f.inventory}
	for _, o := range f.objects {
		o.zone, o.parent.zone = "us-central1-c", "us-central1-c"
		twin.objects = append(twin.objects, o)
	}
	w.note("%s: a copy of %s in another location", twin.dir, f.dir)
	return twin
}

// firstFolders makes a folder with most kinds, and a smaller one that leans on it.
func (w *world) firstFolders() {
	for i, share := range []int{85, 35} {
		f := &modelFolder{dir: string(rune('a' + i)), namespace: w.namespaces[w.random.IntN(i+1)]}
		f.inventory = w.project + "-" + f.dir
		w.folders = append(w.folders, f)
		w.note("%s: a new folder, as the inventory %s", f.dir, f.owner())
		for _, kind := range modelKinds {
			if w.chance(share) {
				w.addObject(f, kind)
			}
		}
		for len(f.objects) < 2 {
			w.addAny(f)
		}
	}
	if w.chance(40) {
		w.addTwinFrom(w.folders[0], w.folders[1])
	}
}
