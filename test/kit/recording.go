package kit

import (
	"encoding/json"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Recording is one run of the real Config Connector, from the shared folder kcc-observed.
type Recording struct {
	Namespace string            `json:"namespace"`
	Started   time.Time         `json:"started"`
	Seconds   float64           `json:"seconds"`
	Inputs    []json.RawMessage `json:"inputs"`
	Timeline  []Moment          `json:"timeline"`
}

// Moment is one entry of a timeline: something done, seen in a watch, or said in an Event.
type Moment struct {
	Seconds float64 `json:"t"`
	// Object is KIND/NAME.
	Object string `json:"object"`

	Do       string `json:"do"`
	Input    *int   `json:"input"`
	Change   string `json:"change"`
	Response struct {
		Code       int             `json:"code"`
		Generation int64           `json:"generation"`
		Body       json.RawMessage `json:"body"`
	} `json:"response"`

	// A watch entry holds only the parts that changed.
	Watch             string            `json:"watch"`
	Generation        int64             `json:"generation"`
	DeletionTimestamp *metav1.Time      `json:"deletionTimestamp"`
	Annotations       map[string]string `json:"annotations"`
	Finalizers        *[]string         `json:"finalizers"`
	Status            json.RawMessage   `json:"status"`

	Event *struct {
		corev1.Event
		Object    string `json:"object"`
		EventName string `json:"name"`
	} `json:"event"`
	// Stub is how the recorded Google Cloud was told to behave from here on.
	Stub json.RawMessage `json:"stub"`
}

// At is the moment's time since the start.
func (m Moment) At() time.Duration { return time.Duration(m.Seconds * float64(time.Second)) }

// LoadRecording reads a recording by name, or skips the test.
func LoadRecording(t testing.TB, name string) Recording {
	t.Helper()
	var recording Recording
	Must(t, json.Unmarshal([]byte(Read(t, Shared(t, "kcc-observed", name+".json"))), &recording))
	return recording
}

// Input returns one of the applied objects.
func (r Recording) Input(t testing.TB, i int) *unstructured.Unstructured {
	t.Helper()
	object := &unstructured.Unstructured{}
	Must(t, object.UnmarshalJSON(r.Inputs[i]))
	return object
}
