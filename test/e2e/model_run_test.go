package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kfgke/kfgke/test/kit"
)

const (
	modelTimeout = 45 * time.Second
	// exitKilled is the exit code of a run that left none.
	exitKilled = -1
)

// modelCommand is one call of kfgke.
type modelCommand struct {
	verb   string
	folder *modelFolder
	// only limits it to one object's file.
	only  *modelObject
	flags []string
	// killAfter is the number of the write that is its last; 0 lets it end.
	killAfter int32
}

func (c modelCommand) objects() []modelObject {
	if c.only != nil {
		return []modelObject{*c.only}
	}
	return c.folder.objects
}

func (c modelCommand) String() string {
	source := c.folder.dir
	if c.only != nil {
		source = path.Join(source, c.only.file())
	}
	words := []string{c.verb, source, "-n", c.folder.namespace, "--inventory", c.folder.inventory}
	return strings.Join(append(words, c.flags...), " ")
}

// modelChange is a line of a plan. The test has its own types, so that it reads any release's JSON.
type modelChange struct {
	Action, Object, Note string
	Abandon              bool
}

func (c modelChange) removesObject() bool { return c.Action == "delete" || c.Action == "recreate" }

// keepsResource also reads release 1, which says so only in the note.
func (c modelChange) keepsResource() bool {
	return c.Abandon || strings.Contains(c.Note, "the cloud resource stays")
}

// modelResult is how a command ended.
type modelResult struct {
	Changes  []modelChange
	Findings []struct{ Rule, Severity, Object, Message string }
	ExitCode int
}

func (w *world) writeFolder(f *modelFolder) {
	w.remove(f.dir)
	for _, o := range f.objects {
		w.write(path.Join(f.dir, o.file()), o.yaml(w.statesProject))
	}
}

func modelLine(c modelCommand, more string) string {
	return fmt.Sprintf("%s %s --timeout %s --stall-after 2s --retry-for 1s", c, more, modelTimeout)
}

func (w *world) runToEnd(line string) (result modelResult) {
	p := w.start(line + " -o json")
	_ = p.command.Wait()
	err := json.Unmarshal([]byte(p.stdout.String()), &result)
	if err != nil || result.ExitCode != p.command.ProcessState.ExitCode() || strings.Contains(p.text(), "goroutine ") {
		w.fail(w.look(), "it crashed: %s\n%s", p.command.ProcessState, p.text())
	}
	return result
}

// runToKill takes the plan from a dry run, since a killed run prints none.
func (w *world) runToKill(c modelCommand) (result modelResult) {
	if result = w.runToEnd(modelLine(c, "--dry-run")); result.ExitCode != 0 {
		return result
	}
	const file = "result.json"
	w.remove(file)
	if w.killedAfter(c.killAfter, modelLine(c, "--yes --report json="+file)) {
		result.ExitCode = exitKilled
		return result
	}
	var ended modelResult
	if data, err := os.ReadFile(w.path(file)); err != nil || json.Unmarshal(data, &ended) != nil {
		w.fail(w.look(), "it crashed, and wrote no report")
	}
	return ended
}

// execute runs a command, and holds it to the invariants.
func (w *world) execute(c modelCommand) (result modelResult) {
	w.writeFolder(c.folder)
	if c.verb == "apply" {
		// Timestamps have whole seconds, so only then is a stale Ready older than a new parent.
		time.Sleep(time.Until(w.changedAt.Truncate(time.Second).Add(time.Second)))
	}
	w.note("$ kfgke %s", c)
	began := time.Now()
	if c.killAfter > 0 {
		result = w.runToKill(c)
	} else {
		result = w.runToEnd(modelLine(c, "--yes"))
	}
	run := modelRun{modelCommand: c, modelResult: result, took: time.Since(began), before: w.state, atExit: w.look()}
	run.after = w.settle(run.atExit, result.ExitCode == exitKilled)
	if result.ExitCode == exitKilled {
		w.dropLeases()
	}
	w.noteRun(run)
	w.judge(run)
	w.remember(run)
	return result
}

func (w *world) dropLeases() {
	for _, namespace := range w.namespaces {
		leases := box.Kubernetes.CoordinationV1().Leases(namespace)
		kit.Must(w, leases.DeleteCollection(w.Context(), metav1.DeleteOptions{}, metav1.ListOptions{}))
	}
}

func (w *world) noteRun(run modelRun) {
	for _, change := range run.Changes {
		if change.Action != "unchanged" {
			stays := map[bool]string{true: "(abandon) "}[change.keepsResource()]
			w.note("    %s %s %s%s", change.Action, change.Object, stays, change.Note)
		}
	}
	for _, found := range run.Findings {
		if found.Severity == "error" {
			w.note("    error [%s] %s: %s", found.Rule, found.Object, found.Message)
		}
	}
	ending := fmt.Sprint("exit ", run.ExitCode)
	if run.ExitCode == exitKilled {
		ending = fmt.Sprint("killed after write ", run.killAfter)
	}
	w.note("    %s in %.1f s; the cloud lost %v", ending, run.took.Seconds(), run.lost())
}

func (w *world) remember(run modelRun) {
	for _, o := range run.after.objects {
		if _, known := w.owners[o.Metadata.UID]; !known {
			w.owners[o.Metadata.UID] = run.folder.owner()
		}
	}
	if run.verb == "apply" && run.ExitCode == 0 && run.only == nil {
		run.folder.applied = slices.Clone(run.folder.objects)
	}
	if run.ExitCode != 1 {
		w.changedAt = time.Now()
	}
	w.state = run.after
	w.outcomes.count(run)
}
