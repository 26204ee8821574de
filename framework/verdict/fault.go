package verdict

import (
	"fmt"
	"strings"
)

// FaultKind is something that a real cluster can do to a client.
type FaultKind string

// The kinds of fault. Each is called as the method with which a spec sets it.
const (
	Fail       FaultKind = "Fail"
	LoseAnswer FaultKind = "LoseAnswer"
	Hold       FaultKind = "Hold"
	Conflict   FaultKind = "Conflict"
	Lag        FaultKind = "Lag"
	LagAfter   FaultKind = "LagAfter"
	KillAfter  FaultKind = "KillAfter"
)

// Request selects one of a component's requests, other than those about its probe.
type Request struct {
	// Verb is get, list, watch, create, update, patch, delete or deletecollection. Without one, any write matches.
	Verb string `json:"verb,omitempty"`
	// Kind is like MachinePool, or MachinePool.hive.openshift.io.
	Kind        string `json:"kind"`
	Subresource string `json:"subresource,omitempty"`
	// Name is without the namespace. Without one, any object matches.
	Name string `json:"name,omitempty"`
	// Field matches only a write that would change it, or something below it. It is a path as the story prints it.
	Field string `json:"field,omitempty"`
	// Occurrence counts the matching requests since the fault was set, from 1. Zero is the first too.
	Occurrence int `json:"occurrence,omitempty"`
	// Spoke is set for a request to the second API server.
	Spoke bool `json:"spoke,omitempty"`
}

// String is the request as a spec writes it.
func (r Request) String() string {
	var fields []string
	for _, field := range [][2]string{
		{"Verb", r.Verb}, {"Kind", r.Kind}, {"Subresource", r.Subresource}, {"Name", r.Name}, {"Field", r.Field},
	} {
		if field[1] != "" {
			fields = append(fields, fmt.Sprintf("%s: %q", field[0], field[1]))
		}
	}
	if r.Occurrence > 1 {
		fields = append(fields, fmt.Sprint("Occurrence: ", r.Occurrence))
	}
	if r.Spoke {
		fields = append(fields, "Spoke: true")
	}
	return "bare.Request{" + strings.Join(fields, ", ") + "}"
}

// Fault is one that was set for a case.
type Fault struct {
	Kind    FaultKind `json:"kind"`
	Request Request   `json:"request"`
	Fired   bool      `json:"fired"`
	// Explored is set if repro explore added it, so that the result is not that of the spec as it is written.
	Explored bool `json:"explored,omitempty"`
	// Step is the one of the spec at which repro explore set it. The zero Step is the start of the program.
	Step Step `json:"step,omitzero"`
}

// Step names one of a spec's by its text, and by which of those with that text it is, from 1.
type Step struct {
	Text       string `json:"text"`
	Occurrence int    `json:"occurrence"`
}

func (f Fault) String() string { return fmt.Sprintf("%s(%s)", f.Kind, f.Request) }

// Explored reports a result with a fault that is not the spec's own. It says nothing about the bug on record.
func (r Result) Explored() bool {
	for _, fault := range r.Faults {
		if fault.Explored {
			return true
		}
	}
	return false
}
