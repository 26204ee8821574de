package story

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const (
	// mostDifferences is how many a Parting names.
	mostDifferences = 6
	// leastLoop is the number of repeats from which a field's values no longer matter.
	leastLoop = 5
)

// Parting is where two stories of one case first differ, in what was judged.
type Parting struct {
	// Step is empty if that is before the first.
	Step        string
	Differences []Difference
}

// Difference is the values that each side wrote to one field, in order.
type Difference struct{ Of, Before, After string }

// ofTheRun finds what differs between any two runs: names of jobs, times, ids and ports.
var ofTheRun = regexp.MustCompile(`repro-[0-9a-f]{8}|\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)|` +
	`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|127\.0\.0\.1:\d+`)

// entry is a value that a field took, in one part of a story.
type entry struct {
	part  int
	value string
}

// Compare goes by the values that each field took, since the writes that bring them vary from run to run. A difference
// that lasts comes before one that passes. It gives nil if there is none.
func Compare(before, after verdict.Story) *Parting {
	after.Judged = before.Judged
	was, is := Parts(before), Parts(after)
	shared := 0 // Controls run only where the symptom is gone.
	for shared < min(len(was), len(is)) && was[shared].Step == is[shared].Step {
		shared++
	}
	old, now := histories(before, was[:shared]), histories(after, is[:shared])
	both := maps.Clone(old)
	maps.Copy(both, now)
	for _, lasting := range []bool{true, false} {
		byPart := map[int][]Difference{}
		for _, of := range slices.Sorted(maps.Keys(both)) {
			if part, differ := firstDifference(
				old[of],
				now[of],
			); differ &&
				(!lasting || last(old[of]) != last(now[of])) {
				byPart[part] = append(byPart[part], Difference{of, values(old[of]), values(now[of])})
			}
		}
		if len(byPart) > 0 {
			first := slices.Min(slices.Collect(maps.Keys(byPart)))
			return &Parting{was[first].Step.Text, byPart[first][:min(len(byPart[first]), mostDifferences)]}
		}
	}
	return nil
}

func histories(s verdict.Story, parts []Part) map[string][]entry {
	all := map[string][]entry{}
	for i, part := range parts {
		add := func(w *verdict.Write, field, value string) {
			object := verdict.Object{Kind: w.Kind, Name: w.Name, Spoke: w.Spoke}
			of := ofTheRun.ReplaceAllString(strings.TrimSuffix(name(object)+": "+field, ": "), "*")
			if value = ofTheRun.ReplaceAllString(value, "*"); last(all[of]) != value {
				all[of] = append(all[of], entry{i, value})
			}
		}
		for _, e := range part.Writes {
			switch w := e.Write; {
			case !Concerns(s, w):
			case changesSomething(w) && strings.HasPrefix(w.Verb, "delete"):
				add(w, "", "deleted")
			case w.Code >= http.StatusBadRequest && w.Code != http.StatusConflict && w.Code != http.StatusNotFound:
				add(w, "", fmt.Sprintf("%s refused (%d)", w.Verb, w.Code))
			default:
				for _, c := range w.Changes {
					if w.Repeats >= leastLoop {
						add(w, c.Field, "again and again")
					} else if !IsRestless(c.Field) {
						add(w, c.Field, cmp.Or(c.To, "(none)"))
					}
				}
			}
		}
	}
	return all
}

func firstDifference(a, b []entry) (part int, differ bool) {
	for len(a) > 0 && len(b) > 0 && a[0].value == b[0].value {
		a, b = a[1:], b[1:]
	}
	rest := slices.Concat(a, b)
	if len(rest) == 0 {
		return 0, false
	}
	return slices.MinFunc(rest, func(x, y entry) int { return x.part - y.part }).part, true
}

func last(history []entry) string {
	if len(history) == 0 {
		return ""
	}
	return history[len(history)-1].value
}

func values(history []entry) string {
	var all []string
	for _, e := range history {
		all = append(all, e.value)
	}
	return cmp.Or(strings.Join(all, ", then "), "nothing")
}

// Where begins a sentence about a Parting.
func (p *Parting) Where() string {
	if p.Step == "" {
		return "before the first step"
	}
	return fmt.Sprintf("after the step %q", p.Step)
}
