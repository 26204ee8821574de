package verification

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestABranchIsFreeOfABugOnlyIfThatWasShown(t *testing.T) {
	unaffected := func(r *verdict.Result) { r.Expectation, r.Placed = verdict.Unaffected, "it lacks the commit" }
	compressed := func(r *verdict.Result) { r.Watched.Compressed = []string{"settle"} }
	const doubt, skipped = verdict.Inconclusive, verdict.Skipped
	for name, c := range map[string]struct {
		seen   Seen
		answer Answer
		status int
	}{
		"a fix":             {Seen{Basis: BeforeItsFix, Before: lab("a", bad), After: lab("b", good)}, Verified, 0},
		"a rare symptom":    {Seen{Basis: BeforeItsFix, After: lab("b", good, doubt, bad)}, StillHasIt, 1},
		"no proof before":   {Seen{Basis: BeforeItsFix, Before: lab("a", good), After: lab("b", good)}, NoAnswer, 3},
		"a doubtful tip":    {Seen{After: with(lab("b", doubt), unaffected)}, NoAnswer, 3},
		"a wrong record":    {Seen{After: with(lab("b", bad), unaffected)}, StillHasIt, 1},
		"an older branch":   {Seen{After: with(lab("b", good), unaffected)}, NeverHadIt, 0},
		"no such feature":   {Seen{After: with(lab("b", skipped), unaffected)}, NeverHadIt, 0},
		"a skip":            {Seen{After: lab("b", skipped)}, NoAnswer, 3},
		"no results":        {Seen{}, NoAnswer, 3},
		"nothing before":    {Seen{After: lab("b", good)}, NoAnswer, 3},
		"clean at its fork": {Seen{Basis: WhereItForked, Before: lab("a", good), After: lab("b", good)}, NeverHadIt, 0},
		"but only briefly": {
			Seen{Basis: WhereItForked, Before: lab("a", good), After: with(lab("b", good), compressed)}, NoAnswer, 3,
		},
		"a delay": {
			Seen{Basis: BeforeItsFix, Before: lab("a", bad), After: with(lab("b", good), compressed)}, NoAnswer, 3,
		},
		"no build": {Seen{Basis: BeforeItsFix, After: lab("b", good), Failure: errors.New("it failed")}, NoAnswer, 3},
	} {
		g, b := NewWithT(t), DecideBranch(record, "report", 1, c.seen)
		g.Expect(b.Answer).To(Equal(c.answer), name)
		g.Expect(b.Note).NotTo(BeEmpty(), name)
		g.Expect(Branches{All: []Branch{{Answer: Verified}, b}}.ExitStatus()).To(Equal(c.status), name)
	}
}

func TestTheTextToPasteNamesOnlyAPlainBranchAndAnUnchangedCommit(t *testing.T) {
	for want, build := range map[string]verdict.Component{
		" on release-4.20 at 0123456789ab": {Branch: "release-4.20", Commit: "0123456789abcdef"},
		" at 0123456789ab":                 {Branch: "x\n/close", Commit: "0123456789abcdef"},
		"":                                 {Commit: "0123456789abcdef", Changes: "uncommitted changes"},
	} {
		build.Name = "tap"
		after := with(lab("b", good), func(r *verdict.Result) { r.Components[1] = build })
		NewWithT(t).Expect(Decide(record, "report", 1, Side{}, after).Comment()).
			To(Equal("/verified by leak report" + want))
	}
}
