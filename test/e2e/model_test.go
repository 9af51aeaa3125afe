package e2e

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kfgke/kfgke/test/kit"
)

const (
	// seedsVariable holds one seed or a range, such as 7 or 100-299. Each then takes longSteps.
	seedsVariable = "KFGKE_MODEL_SEEDS"
	quickSeeds    = "1-4"
	// A seed's quick steps are the first of its long ones.
	quickSteps, longSteps = 6, 12
	// modelsAtOnce is more than the cores, since a run mostly waits.
	modelsAtOnce = 6
)

// TestRandomWorkLosesNothing edits, copies, applies and deletes folders that share resources, and wants that:
//   - no resource goes unless the confirmed plan listed it as going;
//   - none goes while an object that stays needs it, though a folder may recreate what its own objects merely use;
//   - exit 0 means that what was to go is gone, and after apply that what is declared is ready and in the cloud;
//   - exit 1 means an unchanged cloud, and no run hangs or crashes.
func TestRandomWorkLosesNothing(t *testing.T) {
	newUser(t) // starts the sandbox, or skips the test
	seeds, steps := os.Getenv(seedsVariable), longSteps
	if seeds == "" {
		seeds, steps = quickSeeds, quickSteps
	}
	outcomes := &modelOutcomes{counts: map[string]int{}}
	var running sync.WaitGroup
	places := make(chan struct{}, modelsAtOnce)
	for seed, last := seedRange(t, seeds); seed <= last; seed++ {
		places <- struct{}{}
		running.Go(func() {
			defer func() { <-places }()
			t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) { newWorld(t, seed, outcomes).play(steps) })
		})
	}
	running.Wait()
	t.Log(outcomes)
	if steps == quickSteps && outcomes.counts["seeds"] > 1 && !t.Failed() {
		outcomes.wantVariety(t)
	}
}

func seedRange(t *testing.T, seeds string) (first, last int) {
	from, to, _ := strings.Cut(seeds, "-")
	first, firstErr := strconv.Atoi(from)
	last, lastErr := strconv.Atoi(cmp.Or(to, from))
	if firstErr != nil || lastErr != nil || last < first {
		t.Fatalf("%s is %q; want a seed or a range, such as 7 or 100-299", seedsVariable, seeds)
	}
	return first, last
}

// world is one seed's folders, two namespaces and project, with all that the model remembers of them.
type world struct {
	*user
	seed     int
	random   *rand.Rand
	log      []string
	outcomes *modelOutcomes

	namespaces    []string
	folders       []*modelFolder
	statesProject bool
	names         int

	state     liveState
	changedAt time.Time
	// cloudNames holds the resource's name for each object that was ever live.
	cloudNames map[objectKey]string
	// owners holds the inventory that made each object, and confirmed the action of a plan that gave its resource up.
	owners, confirmed map[types.UID]string
}

func newWorld(t *testing.T, seed int, outcomes *modelOutcomes) *world {
	u := soleUser(t).withoutGoogle()
	w := &world{
		user: u, seed: seed, random: rand.New(rand.NewPCG(uint64(seed), 0)), outcomes: outcomes,
		namespaces: []string{u.project, u.project + "-other"},
		cloudNames: map[objectKey]string{}, owners: map[types.UID]string{}, confirmed: map[types.UID]string{},
	}
	w.statesProject = w.chance(50)
	other := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: w.namespaces[1], Annotations: map[string]string{"cnrm.cloud.google.com/project-id": u.project},
	}}
	_, err := box.Kubernetes.CoreV1().Namespaces().Create(t.Context(), other, metav1.CreateOptions{})
	kit.Must(t, err)
	t.Cleanup(w.clear)
	return w
}

func (w *world) play(steps int) {
	w.outcomes.add("seeds")
	w.firstFolders()
	for _, f := range w.folders {
		w.execute(modelCommand{verb: "apply", folder: f})
	}
	for range steps {
		w.step()
		w.outcomes.add("steps")
	}
	w.Log(w.story())
}

func (w *world) expand(text string) string { return strings.ReplaceAll(text, "$PROJECT", w.project) }

func (w *world) note(format string, args ...any) { w.log = append(w.log, fmt.Sprintf(format, args...)) }

func (w *world) story() string { return w.expand("the steps:\n" + strings.Join(w.log, "\n")) }

func (w *world) fail(state liveState, format string, args ...any) {
	w.note("\nthe objects now:")
	for _, o := range state.sorted() {
		terminating := map[bool]string{true: ", terminating"}[o.terminating()]
		w.note("    %s: %s%s, for %s", o.key(), o.reason(), terminating, o.resource)
	}
	w.Fatalf("%s\nrepeat it with %s=%d\n%s", fmt.Sprintf(format, args...), seedsVariable, w.seed, w.story())
}
