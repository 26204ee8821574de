package verdict

import "strings"

// StoryFile is in a case's evidence. It has the whole Story, of which the result has only a part.
const StoryFile = "story.json"

// Story is what a real component wrote during a case, in order with the spec's steps.
type Story struct {
	Events []Event `json:"events"`
	// Judged names what the judge looked at, as KIND NAME, KIND NAMESPACE/NAME or "each KIND".
	Judged []string `json:"judged,omitempty"`
	// LeftOut says what the story lacks, a sentence each.
	LeftOut []string `json:"leftOut,omitempty"`
}

// Event is a step of the spec, or else a Write.
type Event struct {
	// At is in seconds since the start of the case.
	At    float64 `json:"at"`
	Step  string  `json:"step,omitempty"`
	Stage Stage   `json:"stage,omitempty"`
	Write *Write  `json:"write,omitempty"`
}

// Write is a request that changes something or tries to, or any request that met a fault.
type Write struct {
	Verb string `json:"verb"`
	Object
	Subresource string `json:"subresource,omitempty"`
	// Code is the API server's answer, or zero if the request did not reach it. Refusal is its reason.
	Code    int    `json:"code"`
	Refusal string `json:"refusal,omitempty"`
	// Fault is the one that it met.
	Fault   FaultKind `json:"fault,omitempty"`
	Changes []Change  `json:"changes,omitempty"`
	// MoreChanges counts those that were left out.
	MoreChanges int `json:"moreChanges,omitempty"`
	// Repeats counts the later writes that changed the same fields. Changes then ends with the values of the last.
	Repeats int `json:"repeats,omitempty"`
	// Log has what the component printed at that moment.
	Log []string `json:"log,omitempty"`
}

// Object is what a request is about.
type Object struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name,omitempty"`
	Spoke     bool   `json:"spoke,omitempty"`
}

// Change is one field, with its values as JSON. A value is empty if the field was not there, and Hidden in a Secret.
type Change struct {
	Field string `json:"field"`
	From  string `json:"from,omitempty"`
	To    string `json:"to,omitempty"`
}

// Hidden stands for a Secret's value.
const Hidden = "(hidden)"

// IsBelow reports that a field is another, or lies within it.
func IsBelow(field, other string) bool {
	rest, begins := strings.CutPrefix(field, other)
	return begins && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
