package finding

import "fmt"

// Passed is one question that was answered well.
type Passed struct {
	Name   string `json:"check"`
	Result string `json:"result"`
}

// Examination is what a look at a cluster found, good and bad.
type Examination struct {
	Log
	Passed []Passed
}

// Pass records a good answer.
func (e *Examination) Pass(name, format string, args ...any) {
	e.Passed = append(e.Passed, Passed{name, fmt.Sprintf(format, args...)})
}
