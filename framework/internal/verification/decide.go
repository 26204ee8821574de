// Package verification decides whether two sets of results prove a fix.
package verification

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/story"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Side is one build and what it showed.
type Side struct {
	// Build is how the user named it.
	Build   string
	Results []verdict.Result
	// Dir is the folder of their run.
	Dir string
}

// Decision is the answer, with everything that it rests on.
type Decision struct {
	Record        bug.Record
	Case          string
	Before, After Side
	// Objections say which side failed to show what. The fix is verified if there are none.
	Objections []Objection
	// Differences names what comes with a new payload besides the component at fault.
	Differences []string
	// Parting is nil if the sides' stories do not differ, or are not at hand.
	Parting *story.Parting
	// LacksTrueTime and BeforeLacksTrueTime name the sides whose run in true time is all that is missing.
	LacksTrueTime, BeforeLacksTrueTime bool
}

// Objection is one reason to withhold the verification.
type Objection struct {
	Text string
	// Unknown marks a run that gave no answer, as opposed to the wrong one.
	Unknown bool
}

// Decide judges the results of one case, of which each side needs at least runs. It ignores those of any other.
func Decide(record bug.Record, caseName string, runs int, before, after Side) Decision {
	d := Decision{
		Record: record,
		Case:   caseName,
		Before: before.Only(record.Name, caseName),
		After:  after.Only(record.Name, caseName),
	}
	was := d.examine("before", d.Before, runs, verdict.Reproduced)
	is := d.examine("after", d.After, runs, verdict.NotReproduced)
	if was != "" && was == is {
		d.object(false, "before and after are the same build (%s)", was)
	}
	d.Parting = parting(d.Before, d.After)
	if d.compare(); !d.Verified() {
		return d
	}
	// A symptom that was seen to happen needs no more time. A bare hub's older results do not say whether it was.
	sure := func(r verdict.Result) bool {
		return r.Watched == nil || r.InTrueTime() || !r.Watched.RanOut && record.Topology != component.Bare
	}
	if d.BeforeLacksTrueTime = !slices.ContainsFunc(d.Before.Results, sure); d.BeforeLacksTrueTime {
		d.object(true, "before: no run was in true time, and compressed time cannot tell a bug from a slow build")
	}
	if d.LacksTrueTime = !slices.ContainsFunc(d.After.Results, verdict.Result.InTrueTime); d.LacksTrueTime {
		d.object(true, "after: no run was in true time, and compressed time cannot tell a fix from a delay")
	}
	return d
}

// parting compares the first run of each side.
func parting(before, after Side) *story.Parting {
	var stories []verdict.Story
	for _, s := range []Side{before, after} {
		if len(s.Results) == 0 || !s.Results[0].Verdict.Conclusive() {
			return nil
		}
		told, err := story.Read(s.Dir, s.Results[0])
		if err != nil { // Results may come without their evidence.
			return nil
		}
		stories = append(stories, told)
	}
	return story.Compare(stories[0], stories[1])
}

// Only keeps the results of one case.
func (s Side) Only(bugName, caseName string) Side {
	s.Results = slices.DeleteFunc(slices.Clone(s.Results),
		func(r verdict.Result) bool { return r.Bug != bugName || r.Case != caseName })
	return s
}

// Verified reports whether the fix is proven.
func (d Decision) Verified() bool { return len(d.Objections) == 0 }

// Summarize prints the answer and its grounds.
func (d Decision) Summarize(out io.Writer) {
	name := verdict.SpecName(d.Record.Name, d.Case)
	if d.Verified() {
		fmt.Fprintf(out, "\nverified: %s reproduced in every run before (%d) and in no run after (%d)\n", name,
			len(d.Before.Results), len(d.After.Results))
	} else {
		fmt.Fprintf(out, "\nnot verified: %s\n", name)
	}
	for _, objection := range d.Objections {
		fmt.Fprintln(out, " ", report.Printable(strings.ReplaceAll(objection.Text, "\n", "\n    ")))
	}
	if p := d.Parting; p != nil {
		fmt.Fprintf(out, "  the stories first part %s:\n", report.Printable(p.Where()))
		for _, field := range p.Differences {
			fmt.Fprint(out, report.Printable(fmt.Sprintf("    %s\n      before: %s\n      after:  %s\n", field.Of,
				field.Before, field.After)))
		}
	}
	if d.Verified() && d.Controls() == nil {
		fmt.Fprintln(out, "  note: no control was checked, so a build that merely drops the feature would pass too")
	}
	if differences := d.Differences; differences != nil {
		fmt.Fprintln(out, "  note: the sides also differ in", strings.Join(differences, ", "))
	}
}

// ExitStatus ranks a wrong answer above a missing one, as a run does.
func (d Decision) ExitStatus() int {
	switch {
	case d.Verified():
		return report.ExitOK
	case slices.ContainsFunc(d.Objections, func(o Objection) bool { return !o.Unknown }):
		return report.ExitUnexpected
	}
	return report.ExitInconclusive
}

func (d *Decision) object(unknown bool, format string, args ...any) {
	d.Objections = append(d.Objections, Objection{Text: fmt.Sprintf(format, args...), Unknown: unknown})
}

// examine records what a side failed to show, and returns its build if it has just one.
func (d *Decision) examine(side string, s Side, runs int, wanted verdict.Verdict) string {
	if len(s.Results) == 0 {
		d.object(true, "%s: has no result for %s", side, verdict.SpecName(d.Record.Name, d.Case))
		return ""
	}
	if len(s.Results) < runs {
		d.object(true, "%s: has %d of the %d runs that --repeat asks for", side, len(s.Results), runs)
	}
	var contrary, rehearsals int
	var builds []string
	for i, r := range s.Results {
		if r.Explored() {
			d.object(true, "%s: run %d had a fault from explore, so it is not the spec as written", side, i+1)
			continue
		} else if r.FailsControl() {
			d.object(false, "%s: run %d fails a control, that %s: %s", side, i+1, r.Expected, r.Actual)
			continue
		}
		if r.Watched != nil && r.Watched.Quick {
			d.object(true, "%s: run %d was made with --quick, which verifies nothing", side, i+1)
		}
		if !r.Verdict.Conclusive() {
			d.object(true, "%s: run %d was %s: %s", side, i+1, cmp.Or(r.Verdict, "without a verdict"), r.Reason)
			continue
		}
		if r.Verdict != wanted {
			contrary++
		}
		if !d.real(r) {
			rehearsals++
		} else if build := d.build(r); !slices.Contains(builds, build) {
			builds = append(builds, build)
		}
	}
	if contrary > 0 {
		what := map[verdict.Verdict]string{
			verdict.Reproduced: "did not show the bug", verdict.NotReproduced: "still shows the bug",
		}[wanted]
		d.object(false, "%s: %s in %d of %d runs", side, what, contrary, len(s.Results))
	}
	if rehearsals > 0 {
		d.object(false, "%s: is a rehearsal, which says nothing about a build: a stand-in played %s", side,
			cmp.Or(d.Record.Component, "the hub"))
	}
	switch {
	case slices.Contains(builds, ""):
		d.object(true, "%s: the results do not say which build ran", side)
	case len(builds) > 1:
		d.object(false, "%s: mixes builds (%s)", side, strings.Join(builds, ", "))
	case len(builds) == 1:
		return builds[0]
	}
	return ""
}

func inLab(r verdict.Result) bool { return r.Lab || r.Target != "live" }

// real asks for the component's own record, not only for the absence of the rehearsal mark.
func (d Decision) real(r verdict.Result) bool {
	faulty := d.faulty(r)
	return !r.Rehearsal && (!inLab(r) || faulty.Source != "" && faulty.Source != verdict.StandIn)
}

func (d Decision) faulty(r verdict.Result) verdict.Component {
	i := slices.IndexFunc(r.Components, func(c verdict.Component) bool { return c.Name == d.Record.Component })
	if i >= 0 {
		return r.Components[i]
	}
	return verdict.Component{}
}

// build identifies what shipped the component at fault. A guard has none, so payload and hub both count.
func (d Decision) build(r verdict.Result) string {
	if inLab(r) {
		return strings.TrimSpace(d.faulty(r).Digest + " " + d.faulty(r).CheckoutDigest)
	}
	var parts []string
	if d.Record.ShipsWith != bug.MCE {
		parts = append(parts, cmp.Or(r.PayloadDigest, r.ResolvedRelease, r.ReleaseImage))
	}
	if d.Record.ShipsWith == bug.MCE || d.Record.Guard {
		for _, operator := range r.HubOperators {
			parts = append(parts, cmp.Or(operator.Digest, operator.Version))
		}
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}
