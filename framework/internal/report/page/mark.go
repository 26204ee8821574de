package page

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unique"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/plaintext"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// mark is the little that the page keeps of every result. A history has a great many, and they share most values.
type mark struct {
	row   unique.Handle[row]
	state unique.Handle[state]
	build unique.Handle[build]
	// evidence is a URL relative to the run's folder, with releaseHole in place of the release.
	evidence     unique.Handle[string]
	evidenceGone bool
	repeat       int
	// run indexes the page's runs, and result that run's results.
	run, result int
}

func (m mark) explored() bool { return m.row.Value().Explored != "" }

// releaseHole lets all nightlies share one path to their evidence. No escaped path has it.
const releaseHole = "{}"

// row is one question. Results of different rows never replace each other, and are never compared.
type row struct {
	Bug       string `json:"bug"`
	Case      string `json:"case"`
	Lab       bool   `json:"lab"`
	Rehearsal bool   `json:"rehearsal"`
	Setup     string `json:"setup"`
	// Explored names the faults that repro explore added.
	Explored string `json:"explored,omitempty"`
}

// build is what was tested.
type build struct {
	Release  string `json:"release"`
	Resolved string `json:"resolved,omitempty"`
	// Name is set for one from a checkout, and Column for one that is not filed under its release.
	Name   string `json:"name,omitempty"`
	Column string `json:"column,omitempty"`
	// Origin is the branch, version and commit of the component at fault, or its digest for want of a commit.
	Origin string `json:"origin,omitempty"`
	// Hub names the hub's operators.
	Hub string `json:"hub,omitempty"`
}

func (b build) filedUnder() string { return cmp.Or(b.Column, b.Release) }

// oneOff is the column of a commit, a working tree or a program of no version.
var oneOff = regexp.MustCompile(`[0-9a-f]{8}( on \S+)?$`)

// recurs reports whether the next run of the same kind lands in the same column. It need not after one that ended
// before it knew its hub.
func (b build) recurs() bool { return !oneOff.MatchString(b.Column) && b.Column+b.Origin+b.Hub != "" }

// state is how a result reads.
type state struct {
	Verdict  verdict.Verdict `json:"verdict"`
	Kind     report.Kind     `json:"kind"`
	Word     string          `json:"word"`
	Standing string          `json:"standing"`
	// Faults counts those that were set.
	Faults int `json:"faults,omitempty"`
	// Answered marks a doubt that needs no attention any more, though it is the newest result of its cell.
	Answered bool `json:"answered,omitempty"`
}

func markOf(r verdict.Result, index int) mark {
	r = byTodaysRules(r)
	evidence := ""
	if filepath.IsLocal(r.Evidence) {
		if evidence = escapePath(r.Evidence); r.Release != "" {
			evidence = strings.ReplaceAll(evidence, r.Release, releaseHole)
		}
	}
	if r.ResolvedRelease == r.Release {
		r.ResolvedRelease = ""
	}
	return mark{
		row:      unique.Make(row{r.Bug, r.Case, r.Lab, r.Rehearsal, strings.Join(r.Setup, ", "), addedFaults(r)}),
		state:    unique.Make(stateOf(r)),
		build:    unique.Make(build{r.Release, r.ResolvedRelease, r.Build, r.Column, origin(r.Faulty()), hub(r)}),
		evidence: unique.Make(evidence), repeat: r.Repeat, result: index,
	}
}

func stateOf(r verdict.Result) state {
	s := state{Verdict: r.Verdict, Kind: report.KindOf(r), Word: r.Word(), Standing: standing(r), Faults: len(r.Faults)}
	if r.Explored() {
		s.Kind, s.Standing = explored, "a try of repro explore"
	}
	return s
}

func origin(c verdict.Component) string {
	if c.Commit != "" {
		c.Commit = fmt.Sprintf("%.9s", c.Commit)
		return c.Origin()
	}
	return strings.TrimSpace(fmt.Sprintf("%s %.15s", c.Origin(), c.Digest))
}

func hub(r verdict.Result) string {
	var names []string
	for _, c := range r.HubOperators {
		names = append(names, strings.TrimSpace(c.Name+" "+c.Version))
	}
	return strings.Join(names, ", ")
}

// standing says how a verdict stands against the record.
func standing(r verdict.Result) string {
	switch k := report.KindOf(r); {
	case k == report.Kind(verdict.Infrastructure):
		return "at " + string(r.Stage)
	case k == report.Known:
		return "known"
	case k.IsNews():
		return plaintext.Shout(string(k))
	case r.Outcome == verdict.NewlyFixed:
		return "newly fixed"
	case r.NeverHadIt():
		return "never had it"
	case r.Outcome == verdict.NotRun:
		return ""
	case r.Outcome == verdict.NotOnRecord:
		return "not on record"
	case r.Expectation == verdict.UnknownVersion:
		return "as asked; not on record"
	case r.Expectation == verdict.Affected:
		return "on record as affected"
	}
	return "as expected"
}

// How much a result says about a build. None replaces a weightier one.
const (
	weighsNothing = iota
	weighsDoubt
	weighsCrash
	weighsVerdict
)

func (s state) weight() int {
	switch {
	case s.Verdict.Conclusive() || s.Kind == report.Kind(verdict.ControlFailed):
		return weighsVerdict
	case s.Kind == report.Crashed:
		return weighsCrash
	case s.Verdict == verdict.Skipped:
		return weighsNothing
	}
	return weighsDoubt
}
