package e2e

import (
	"path"
	"slices"
	"strings"
)

// step is one thing that a user does: perhaps some edits, and then a command.
func (w *world) step() {
	f := oneOf(w, w.folders)
	switch roll := w.random.IntN(100); {
	case roll < 45:
		w.editAndApply(f)
	case roll < 60:
		w.attempt(modelCommand{verb: "apply", folder: f, flags: w.recreateFlags(f)})
	case roll < 68:
		w.copyAndApply(f)
	case roll < 74:
		w.editObject(f)
		w.attempt(modelCommand{verb: "apply", folder: f, only: new(oneOf(w, f.objects))})
	case roll < 78:
		w.attempt(modelCommand{verb: "delete", folder: f, only: new(oneOf(w, f.objects)), flags: w.deleteFlags()})
	case roll < 81:
		w.execute(modelCommand{verb: "delete", folder: w.relocated(f), flags: w.deleteFlags()})
	case roll < 84:
		w.attempt(modelCommand{verb: "delete", folder: w.copyFolder(f), flags: w.deleteFlags()})
	default:
		w.deleteAndReturn(f)
	}
}

func (w *world) editAndApply(f *modelFolder) {
	edits := []func(*modelFolder){
		w.editObject, w.editObject, w.addAny, w.addTwin, w.removeObject, w.removeObject, w.renameAny, w.renameAny,
	}
	for range 1 + w.random.IntN(2) {
		oneOf(w, edits)(f)
	}
	c := modelCommand{verb: "apply", folder: f}
	if w.chance(80) {
		c.flags = []string{"--prune"}
	}
	w.attempt(c)
}

// copyAndApply mostly drops a copy that is refused, since the later steps on it would be refused too.
func (w *world) copyAndApply(f *modelFolder) {
	twin := w.copyFolder(f)
	if w.attempt(modelCommand{verb: "apply", folder: twin}) == 1 && w.chance(75) {
		w.folders = w.folders[:len(w.folders)-1]
		w.note("%s: thrown away", twin.dir)
	}
}

// deleteAndReturn mostly applies the folder again, so that the later steps have something to lose.
func (w *world) deleteAndReturn(f *modelFolder) {
	if w.chance(25) {
		w.editObject(f)
	}
	if w.attempt(modelCommand{verb: "delete", folder: f, flags: w.deleteFlags()}) != 1 && w.chance(75) {
		w.attempt(modelCommand{verb: "apply", folder: f})
	}
}

func (w *world) deleteFlags() []string {
	return oneOf(w, [][]string{nil, nil, {"--delete-storage"}, {"--delete-storage"}, {"--abandon"}})
}

func (w *world) recreateFlags(f *modelFolder) []string {
	object := w.spell(oneOf(w, f.objects).String())
	flags := []string{"--recreate", object}
	if w.chance(70) {
		flags = append(flags, "--allow-delete", object)
	}
	if w.chance(30) {
		flags = append(flags, "--prune")
	}
	return flags
}

// spell names an object in a flag, mostly without its namespace.
func (w *world) spell(object string) string {
	if w.chance(15) {
		return object
	}
	kind, _, _ := strings.Cut(object, "/")
	return kind + "/" + path.Base(object)
}

// attempt runs a command as a stubborn user would, and returns the last exit code. What was killed is mostly
// run again, and what was refused is forced. Edits that fail even so are mostly undone, or the folder would be stuck.
func (w *world) attempt(c modelCommand) int {
	result := w.execute(w.perhapsKilled(c))
	for range 2 {
		if force := w.forcingFlags(c, result); result.ExitCode == 1 && len(force) > 0 && w.chance(85) {
			c.flags = slices.Concat(c.flags, force)
			result = w.execute(w.perhapsKilled(c))
		}
	}
	if result.ExitCode == exitKilled && w.chance(60) {
		result = w.execute(c)
	}
	f := c.folder
	if result.ExitCode > 0 && f.applied != nil && !slices.Equal(f.objects, f.applied) && w.chance(80) {
		f.objects = slices.Clone(f.applied)
		w.note("%s: back to its last green apply", f.dir)
	}
	return result.ExitCode
}

func (w *world) perhapsKilled(c modelCommand) modelCommand {
	if w.chance(20) {
		c.killAfter = 2 + w.random.Int32N(6)
	}
	return c
}

// forcingFlags allows whatever the plan shows as blocked.
func (w *world) forcingFlags(c modelCommand, refused modelResult) (flags []string) {
	for _, change := range refused.Changes {
		tried := slices.ContainsFunc(c.flags, func(flag string) bool { return path.Base(flag) == path.Base(change.Object) })
		if change.Action != "blocked" || tried && !strings.Contains(change.Note, "--allow-delete") {
			continue
		}
		object := w.spell(change.Object)
		flags = append(flags, "--allow-delete", object)
		isDeclared := slices.ContainsFunc(c.objects(), func(o modelObject) bool { return o.String() == change.Object })
		if c.verb == "apply" && isDeclared && !tried {
			flags = append(flags, "--recreate", object)
		}
	}
	return flags
}
