package report

import (
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Kind is an outcome, or one of the finer distinctions that readers need.
type Kind string

// The kinds that are no outcome.
const (
	Crashed      Kind = "crashed"
	Known        Kind = "known"
	Intermittent Kind = "intermittent"
	LeftBehind   Kind = "left-behind"
	Unreadable   Kind = "unreadable"
)

// urgency orders the news, and the repeats of one case.
var urgency = []Kind{
	Unreadable, Kind(verdict.Regression), Kind(verdict.NotFixed), Kind(verdict.ControlFailed), Kind(verdict.NotShown),
	Crashed, LeftBehind, Kind(verdict.ApparentlyFixed), Kind(verdict.Infrastructure), Known, Intermittent,
	Kind(verdict.NewlyFixed), Kind(verdict.NotOnRecord), Kind(verdict.AsExpected), Kind(verdict.NotRun),
}

// Compare puts the more urgent first.
func (k Kind) Compare(o Kind) int { return slices.Index(urgency, k) - slices.Index(urgency, o) }

// IsNews reports a kind that needs attention.
func (k Kind) IsNews() bool { return k != Known && verdict.Outcome(k).Fails() }

// KindOf tells a crash and a known bug from the rest of their outcomes.
func KindOf(r verdict.Result) Kind {
	switch {
	case r.Outcome == verdict.Infrastructure && r.Crashed:
		return Crashed
	case r.Outcome == verdict.AsExpected && r.Verdict == verdict.Reproduced:
		return Known
	}
	return Kind(r.Outcome)
}
