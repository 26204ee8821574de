package verdict

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestOutcomeFollowsTheMode(t *testing.T) {
	gone := Placement{Expectation: Fixed, Gone: true}
	is := func(e Expectation) Placement { return Placement{Expectation: e} }
	for _, c := range []struct {
		verdict                    Verdict
		record                     Placement
		known, fixed, noWorse, bug Outcome
	}{
		{Reproduced, is(Affected), AsExpected, NotFixed, AsExpected, AsExpected},
		{Reproduced, is(UnknownVersion), NotFixed, NotFixed, NotFixed, AsExpected},
		{Reproduced, is(Unaffected), NotFixed, NotFixed, NotFixed, AsExpected},
		{Reproduced, is(Fixed), NotFixed, NotFixed, NotFixed, AsExpected},
		{Reproduced, gone, Regression, Regression, Regression, AsExpected},
		{NotReproduced, is(Affected), ApparentlyFixed, AsExpected, NewlyFixed, NotShown},
		{NotReproduced, is(UnknownVersion), NotOnRecord, AsExpected, NotOnRecord, NotShown},
		{NotReproduced, is(Unaffected), AsExpected, AsExpected, AsExpected, NotShown},
		{NotReproduced, gone, AsExpected, AsExpected, AsExpected, NotShown},
		{Inconclusive, is(Affected), Infrastructure, Infrastructure, Infrastructure, Infrastructure},
		{Skipped, gone, NotRun, NotRun, NotRun, NotRun},
	} {
		var got []Outcome
		for _, mode := range []Mode{ExpectKnown, ExpectFixed, ExpectNoWorse, ExpectBug} {
			got = append(got, mode.Outcome(c.verdict, c.record))
		}
		NewWithT(t).Expect(got).To(Equal([]Outcome{c.known, c.fixed, c.noWorse, c.bug}), "%+v", c)
	}
}
