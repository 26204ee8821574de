// Package explore looks for the fault that changes a case's verdict. The spec's own judge and controls decide.
package explore

import (
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/internal/story"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// kinds are tried in this order, the likeliest first.
var kinds = []verdict.FaultKind{verdict.Fail, verdict.Conflict, verdict.KillAfter, verdict.LoseAnswer, verdict.LagAfter}

// Faults has one of each kind for each write of a clean run that changed something. Those after a trigger come first.
// Last come those that another clean run has in another step, since their faults may not fire. A name or a field that
// the other run lacks is made up anew each time, so no fault goes by it.
func Faults(clean, other verdict.Story) []verdict.Fault {
	var first, rest, unsteady []verdict.Fault
	lasting, inStep := story.Stored(other.Events), map[verdict.Step][]*verdict.Write{}
	for _, part := range story.Parts(other) {
		inStep[part.Step] = story.Stored(part.Writes)
	}
	for _, part := range story.Parts(clean) {
		for _, w := range story.Stored(part.Writes) {
			if w.Fault != "" {
				continue
			}
			fault := verdict.Fault{Request: requestFor(w, part.Writes, lasting), Explored: true, Step: part.Step}
			same := func(o *verdict.Write) bool { return selects(fault.Request, o) }
			switch {
			case !slices.ContainsFunc(inStep[part.Step], same):
				unsteady = append(unsteady, fault)
			case part.Stage == verdict.Trigger:
				first = append(first, fault)
			default:
				rest = append(rest, fault)
			}
		}
	}
	return slices.Concat(ofEachKind(first), ofEachKind(rest), ofEachKind(unsteady))
}

func ofEachKind(writes []verdict.Fault) (faults []verdict.Fault) {
	for _, kind := range kinds {
		for _, fault := range writes {
			// Only a write that was made from an earlier version can conflict.
			if verb := fault.Request.Verb; kind != verdict.Conflict || verb == "update" || verb == "patch" {
				fault.Kind = kind
				faults = append(faults, fault)
			}
		}
	}
	return faults
}

// requestFor tells a write from the earlier ones of its step by a field if it can, since their number varies.
func requestFor(w *verdict.Write, step []verdict.Event, lasting []*verdict.Write) verdict.Request {
	request := verdict.Request{Verb: w.Verb, Kind: w.Kind, Subresource: w.Subresource, Spoke: w.Spoke}
	if slices.ContainsFunc(lasting, func(o *verdict.Write) bool { return o.Kind == w.Kind && o.Name == w.Name }) {
		request.Name = w.Name
	}
	earlier := step[:slices.IndexFunc(step, func(e verdict.Event) bool { return e.Write == w })]
	var choices []verdict.Request
	for _, change := range w.Changes {
		choice := request
		choice.Field = change.Field
		if w.Verb != "create" &&
			slices.ContainsFunc(lasting, func(o *verdict.Write) bool { return selects(choice, o) }) {
			choices = append(choices, counted(choice, earlier))
		}
	}
	if choices == nil {
		return counted(request, earlier)
	}
	// A field that says what the write is about reads best in a spec.
	if plain := slices.DeleteFunc(slices.Clone(choices),
		func(r verdict.Request) bool { return story.IsRestless(r.Field) }); len(plain) > 0 {
		choices = plain
	}
	return slices.MinFunc(choices, func(a, b verdict.Request) int { return a.Occurrence - b.Occurrence })
}

func counted(request verdict.Request, earlier []verdict.Event) verdict.Request {
	request.Occurrence = 1
	for _, e := range earlier {
		if selects(request, e.Write) {
			request.Occurrence += 1 + e.Write.Repeats
		}
	}
	return request
}

func selects(r verdict.Request, w *verdict.Write) bool {
	return r.Verb == w.Verb && r.Kind == w.Kind && r.Subresource == w.Subresource && r.Spoke == w.Spoke &&
		(r.Name == "" || r.Name == w.Name) && (r.Field == "" ||
		slices.ContainsFunc(w.Changes, func(c verdict.Change) bool { return verdict.IsBelow(c.Field, r.Field) }))
}
