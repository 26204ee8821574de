// Package verdict holds what a judge finds and what a run makes of it.
package verdict

import (
	"fmt"
	"time"
)

// Verdict is the answer for one case.
type Verdict string

// The verdicts. Not knowing is an answer of its own: it is never a pass and never a reproduction.
const (
	Reproduced    Verdict = "reproduced"
	NotReproduced Verdict = "not-reproduced"
	Inconclusive  Verdict = "inconclusive"
	Skipped       Verdict = "skipped"
)

// Conclusive reports an answer about the bug.
func (v Verdict) Conclusive() bool { return v == Reproduced || v == NotReproduced }

// Stage is how far a case has come.
type Stage string

// The stages, in the order that a case passes through them.
const (
	Queued       Stage = "queued"
	Compile      Stage = "build"
	Preflight    Stage = "preflight"
	Provision    Stage = "provision"
	Precondition Stage = "precondition"
	Trigger      Stage = "trigger"
	Observe      Stage = "observe"
	Judge        Stage = "judge"
	Controls     Stage = "control"
	Teardown     Stage = "teardown"
)

// Finding is what a judge makes of evidence.
type Finding struct {
	Verdict  Verdict `json:"verdict"`
	Expected string  `json:"expected"`
	Actual   string  `json:"actual"`
	Reason   string  `json:"reason"`

	Timings  []Timing `json:"timings,omitempty"`
	Tables   []Table  `json:"tables,omitempty"`
	Timeline []Span   `json:"timeline,omitempty"`
	Gauges   []Gauge  `json:"gauges,omitempty"`
}

// Unknown is the finding of a judge that cannot tell.
func Unknown(format string, args ...any) Finding {
	return Finding{Verdict: Inconclusive, Reason: fmt.Sprintf(format, args...)}
}

// Control is something that must still work once the symptom is gone, and what was seen of it.
type Control struct {
	Text   string `json:"text"`
	Held   bool   `json:"held"`
	Actual string `json:"actual"`
}

// Timing is a measured duration.
type Timing struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds"`
	// Compressed marks a time taken under the lab's shortened clocks. The runner sets it.
	Compressed bool `json:"compressed,omitempty"`
}

// Table is detail that is printed with a finding.
type Table struct {
	Title   string     `json:"title"`
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
}

// Span is a state that one lane of a timeline was in, in seconds since the trigger. A moment has From equal to To.
type Span struct {
	Chart       string  `json:"chart"`
	Lane        string  `json:"lane"`
	Label       string  `json:"label"`
	From        float64 `json:"from"`
	To          float64 `json:"to"`
	Approximate bool    `json:"approximate,omitempty"`
	// Symptom marks what the reader should look at.
	Symptom bool `json:"symptom,omitempty"`
}

// Gauge is a fraction beside the limit that it is held against.
type Gauge struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Limit float64 `json:"limit"`
}

// Seconds rounds a duration to the tenth of a second that results are given in.
func Seconds(d time.Duration) float64 {
	return float64(d.Round(100*time.Millisecond).Milliseconds()) / 1000
}
