package page

import (
	"cmp"
	"fmt"
	"path/filepath"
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

// releaseHole lets all nightlies share one path to their evidence. No escaped path has it.
const releaseHole = "{}"

// row is one question. Results of different rows never replace each other, and are never compared.
type row struct {
	Bug       string `json:"bug"`
	Case      string `json:"case"`
	Lab       bool   `json:"lab"`
	Rehearsal bool   `json:"rehearsal"`
	Setup     string `json:"setup"`
}

// build is what was tested.
type build struct {
	Release  string `json:"release"`
	Resolved string `json:"resolved,omitempty"`
	// Name is set for one from a checkout, and Column for one that is not filed under its release.
	Name   string `json:"name,omitempty"`
	Column string `json:"column,omitempty"`
	// Parts names what the release does not imply: a component's own build, and the hub's operators.
	Parts string `json:"parts,omitempty"`
}

// state is how a result reads.
type state struct {
	Verdict  verdict.Verdict `json:"verdict"`
	Kind     report.Kind     `json:"kind"`
	Word     string          `json:"word"`
	Standing string          `json:"standing"`
}

// byTodaysRules judges anew a result of the first release, which passed any verdict on a build that is not on record.
func byTodaysRules(r verdict.Result) verdict.Result {
	passedUnplaced := r.Outcome == verdict.AsExpected && r.Expectation == verdict.UnknownVersion
	if r.Outcome == "" || passedUnplaced && r.Watched == nil {
		r.Outcome = verdict.ExpectKnown.Outcome(r.Verdict, verdict.Placement{
			Expectation: cmp.Or(r.Expectation, verdict.UnknownVersion), Gone: r.Expectation == verdict.Fixed,
		})
	}
	return r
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
		row:      unique.Make(row{r.Bug, r.Case, r.Lab, r.Rehearsal, strings.Join(r.Setup, ", ")}),
		state:    unique.Make(state{r.Verdict, report.KindOf(r), r.Word(), standing(r)}),
		build:    unique.Make(build{r.Release, r.ResolvedRelease, r.Build, r.Column, parts(r)}),
		evidence: unique.Make(evidence), repeat: r.Repeat, result: index,
	}
}

func parts(r verdict.Result) string {
	var names []string
	if c := r.Faulty(); c.Commit != "" {
		names = append(names, c.Name+" "+c.Origin())
	} else if c.Name != "" {
		words := fmt.Sprintf("%s %s %.8s", c.Name, c.Version, strings.TrimPrefix(c.Digest, "sha256:"))
		names = append(names, strings.Join(strings.Fields(words), " "))
	}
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
