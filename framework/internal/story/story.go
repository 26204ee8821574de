// Package story puts a component's writes in order with a spec's steps, and picks, words and compares them.
package story

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// leastRepeats is the length from which a run of changes to the same fields is folded. Of two, both are worth seeing.
const leastRepeats = 3

// Timed is an event at its exact time.
type Timed struct {
	time.Time
	verdict.Event
}

// New orders and folds the events of a case. Of its subjects it keeps those that are objects.
func New(start time.Time, events []Timed, subjects, leftOut []string) verdict.Story {
	slices.SortStableFunc(events, func(a, b Timed) int { return a.Compare(b.Time) })
	s := verdict.Story{LeftOut: leftOut, Judged: slices.DeleteFunc(subjects, func(subject string) bool {
		return !strings.HasPrefix(subject, "each ") && strings.IndexFunc(subject, unicode.IsUpper) != 0
	})}
	var sinceStep []verdict.Event
	for _, e := range events {
		if e.At = e.Sub(start).Round(10 * time.Millisecond).Seconds(); e.Write != nil {
			sinceStep = append(sinceStep, e.Event)
		} else {
			s.Events, sinceStep = append(append(s.Events, fold(sinceStep)...), e.Event), nil
		}
	}
	s.Events = append(s.Events, fold(sinceStep)...)
	return s
}

// signature is the same for writes that repeat each other.
func signature(w *verdict.Write) string {
	var fields []string
	for _, change := range w.Changes {
		fields = append(fields, change.Field)
	}
	return fmt.Sprint(w.Object, w.Verb, w.Subresource, w.Code, w.Fault, fields)
}

// fold joins the writes that repeat each other with no other change to their object in between.
func fold(writes []verdict.Event) (folded []verdict.Event) {
	// runs has, under the index of its first write, those of each run.
	runs, open, lastChange := map[int][]int{}, map[string]int{}, map[verdict.Object]string{}
	for i, e := range writes {
		own := signature(e.Write)
		if last := lastChange[e.Write.Object]; changesSomething(e.Write) && last != own {
			delete(open, last)
			lastChange[e.Write.Object] = own
		}
		if _, isOpen := open[own]; !isOpen {
			open[own] = i
		}
		runs[open[own]] = append(runs[open[own]], i)
	}
	dropped := map[int]bool{}
	for i, e := range writes {
		if run := runs[i]; len(run) >= leastRepeats || len(run) > 1 && !changesSomething(e.Write) {
			joined := *e.Write
			joined.Repeats, joined.Changes = len(run)-1, slices.Clone(joined.Changes)
			for _, later := range run[1:] {
				dropped[later] = true
				for j, change := range writes[later].Write.Changes {
					// A field that goes back and forth would otherwise seem not to change.
					if change.To != joined.Changes[j].From {
						joined.Changes[j].To = change.To
					}
				}
			}
			e.Write = &joined
		}
		if !dropped[i] {
			folded = append(folded, e)
		}
	}
	return folded
}

// changesSomething reports a write that was stored, and made a difference.
func changesSomething(w *verdict.Write) bool {
	return w.Code/100 == 2 && (w.Changes != nil || w.Verb == "create" || strings.HasPrefix(w.Verb, "delete"))
}

// Stored returns the writes of some events that changed something.
func Stored(events []verdict.Event) (writes []*verdict.Write) {
	for _, e := range events {
		if e.Write != nil && changesSomething(e.Write) {
			writes = append(writes, e.Write)
		}
	}
	return writes
}

// Part is a step, and the writes until the next. The judge's own step begins none.
type Part struct {
	// Step is zero for what comes before the first.
	Step   verdict.Step
	Stage  verdict.Stage
	Writes []verdict.Event
}

// Parts splits a story at its steps.
func Parts(s verdict.Story) []Part {
	parts, seen := []Part{{}}, map[string]int{}
	for _, e := range s.Events {
		if e.Write != nil {
			parts[len(parts)-1].Writes = append(parts[len(parts)-1].Writes, e)
		} else if seen[e.Step]++; e.Stage != verdict.Observe {
			parts = append(parts, Part{Step: verdict.Step{Text: e.Step, Occurrence: seen[e.Step]}, Stage: e.Stage})
		}
	}
	return parts
}

// IsRestless reports a field that changes along with many others.
func IsRestless(field string) bool {
	return strings.HasSuffix(field, "Time") || strings.HasSuffix(field, "Generation")
}
