package awslifecycle

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// reading is what one collection cycle says of a gate.
type reading struct {
	// at is when the API says that the gate was passed.
	at time.Time
	// polled is set when the API gives no time for some part of the gate.
	polled bool
	// unmet is why the gate is not passed, or nil.
	unmet error
}

func since(at time.Time) reading { return reading{at: at, polled: at.IsZero()} }

func unmet(format string, args ...any) reading { return reading{unmet: fmt.Errorf(format, args...)} }

// holds is for a state that has no time of its own.
func holds(ok bool, format string, args ...any) reading {
	if !ok {
		return unmet(format, args...)
	}
	return reading{polled: true}
}

// untimed makes a reading a precondition, which has no say in when the gate was passed.
func (r reading) untimed() reading { return reading{unmet: r.unmet} }

// errQueryFailed marks a reading that is neither passed nor known not to be.
var errQueryFailed = errors.New("unknown")

func (r reading) unknown() bool {
	_, missing := errors.AsType[*evidence.MissingError](r.unmet)
	return missing || errors.Is(r.unmet, errQueryFailed)
}

// all is passed when its last part is. What is known to be unmet says more than what could not be read.
func all(parts ...reading) reading {
	var whole reading
	var problems []error
	for _, part := range parts {
		switch {
		case part.unknown():
			whole.unmet = part.unmet
		case part.unmet != nil:
			problems = append(problems, part.unmet)
		case part.at.After(whole.at):
			whole.at = part.at
		}
		whole.polled = whole.polled || part.polled
	}
	const named = 3
	if len(problems) == 0 {
		return whole
	}
	text := problems[0].Error()
	for _, problem := range problems[1:min(named, len(problems))] {
		text += "; " + problem.Error()
	}
	if len(problems) > named {
		text += fmt.Sprintf("; and %d more", len(problems)-named)
	}
	return unmet("%s", text)
}

// Gate is one milestone, and what has been seen of it.
type Gate struct {
	Stage, Name string
	// At is the earliest time at which the gate was seen to have passed, or zero.
	At time.Time
	// Approximate marks a time that is a poll's, not the API's.
	Approximate bool
	// Unmet is why the last cycle did not find the gate passed; Unknown says that this was a failed query.
	Unmet   string
	Unknown bool

	// lastUnmet is when the last cycle that found the gate not yet passed began.
	lastUnmet time.Time
}

// Passed reports whether the gate was ever seen passed.
func (g Gate) Passed() bool { return !g.At.IsZero() }

// notBefore is the earliest that the gate can really have been passed.
func (g Gate) notBefore() time.Time {
	if g.Approximate {
		return g.lastUnmet
	}
	return g.At
}

// Gates is a list of gates, in the order in which they were first read.
type Gates []Gate

// Find returns the gate of that name, or the zero Gate.
func (g Gates) Find(name string) Gate {
	if i := slices.IndexFunc(g, func(gate Gate) bool { return gate.Name == name }); i >= 0 {
		return g[i]
	}
	return Gate{}
}

// cycle is one round of queries. A gate that has no time of its own gets stamp.
type cycle struct{ began, stamp time.Time }

// record keeps the earliest successful transition, because a condition's lastTransitionTime can move later.
func (g *Gates) record(stage, name string, r reading, when cycle) {
	i := slices.IndexFunc(*g, func(gate Gate) bool { return gate.Name == name })
	if i < 0 {
		i, *g = len(*g), append(*g, Gate{Stage: stage, Name: name})
	}
	gate := &(*g)[i]
	if gate.Unmet, gate.Unknown = "", r.unknown(); r.unmet != nil {
		if gate.Unmet = r.unmet.Error(); !gate.Unknown && !gate.Passed() {
			gate.lastUnmet = when.began
		}
		return
	}
	at, approximate := r.at, r.polled || r.at.IsZero()
	if approximate {
		at = when.stamp
	}
	if !gate.Passed() || at.Before(gate.At) {
		gate.At, gate.Approximate = at, approximate
	}
}

// open returns the gates that the last cycle did not find passed: those known not to be, and those unknown.
func (g Gates) open() (unmet, unknown Gates) {
	for _, gate := range g {
		switch {
		case gate.Unknown:
			unknown = append(unknown, gate)
		case gate.Unmet != "":
			unmet = append(unmet, gate)
		}
	}
	return unmet, unknown
}

// next says why the first open gate is open, or is nil.
func (g Gates) next() error {
	if i := slices.IndexFunc(g, func(gate Gate) bool { return gate.Unmet != "" }); i >= 0 {
		return errors.New(g[i].Name + ": " + g[i].Unmet)
	}
	return nil
}

// outOfOrder names each pair in a chain that came the wrong way round by more than tolerance.
// A gate that queries could not see for a while may have passed at any time since it was last seen unmet.
func (g Gates) outOfOrder(chains [][]string, tolerance time.Duration) []string {
	var reversed []string
	for _, chain := range chains {
		for i, name := range chain {
			for _, laterName := range chain[i+1:] {
				first, second := g.Find(name), g.Find(laterName)
				late := first.At.Sub(second.At)
				if first.Passed() && second.Passed() && late > tolerance && first.notBefore().After(second.At) {
					reversed = append(reversed,
						fmt.Sprintf("%q came %s after %q", name, late.Round(time.Second), laterName))
				}
			}
		}
	}
	return reversed
}
