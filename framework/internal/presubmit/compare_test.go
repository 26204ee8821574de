package presubmit

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/checkout"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestAChangeIsBlamedOnlyForWhatItsBaseLacks(t *testing.T) {
	const yes, no, lazy = verdict.Reproduced, verdict.NotReproduced, verdict.Verdict("fails a control")
	result := func(v verdict.Verdict, record verdict.Expectation) (r verdict.Result) {
		if r.Verdict = v; v == lazy {
			r.Verdict, r.Controls = verdict.Inconclusive, []verdict.Control{{}}
		}
		r.Hold(verdict.ExpectNoWorse, verdict.Placement{Expectation: record, Gone: record == verdict.Fixed})
		return r
	}
	for _, c := range []struct {
		record  verdict.Expectation
		was, is verdict.Verdict
		// whole is the outcome if all of the change follows the base, and part if the base may have some of it.
		whole, part verdict.Outcome
	}{
		{verdict.Fixed, no, yes, verdict.Regression, verdict.Regression},
		{verdict.Fixed, yes, yes, verdict.AsExpected, verdict.Regression},
		{verdict.Fixed, verdict.Inconclusive, yes, verdict.Regression, verdict.Regression},
		{verdict.Affected, no, yes, verdict.Regression, verdict.Regression},
		{verdict.Affected, yes, no, verdict.NewlyFixed, verdict.NewlyFixed},
		{verdict.Affected, no, no, verdict.AsExpected, verdict.NewlyFixed},
		{verdict.Unaffected, no, yes, verdict.NotFixed, verdict.NotFixed},
		{verdict.UnknownVersion, yes, yes, verdict.AsExpected, verdict.AsExpected},
		{verdict.UnknownVersion, yes, no, verdict.NewlyFixed, verdict.NewlyFixed},
		{verdict.Affected, yes, lazy, verdict.ControlFailed, verdict.ControlFailed},
		{verdict.Fixed, lazy, lazy, verdict.AsExpected, verdict.ControlFailed},
	} {
		for whole, want := range map[bool]verdict.Outcome{true: c.whole, false: c.part} {
			r := result(c.is, c.record)
			NewWithT(t).Expect(inDoubt(r)).To(BeTrue(), "%+v", c)
			base{checkout.Commit{ID: "0123456789ab"}, whole}.hold(&r, result(c.was, c.record))
			NewWithT(t).Expect(r.Outcome).To(Equal(want), "%+v", c)
		}
	}
}
