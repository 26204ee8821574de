package acceptance_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/verification"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func (e *exampleModule) refuses(t *testing.T, before, after string, texts ...string) *process {
	run := e.start(t, "verify", "stale", "--before", before, "--after", after, "--repeat", "1", "--procs", "2").
		exits(t, report.ExitUnexpected, append(texts, "\nnot verified: ")...)
	NewWithT(t).Expect(run.published(t, verification.File)).NotTo(ContainSubstring("/verified"))
	return run
}

func TestAFixThatDropsTheFeatureIsNotVerified(t *testing.T) {
	t.Parallel()
	g, e := NewWithT(t), example(t)
	run := e.refuses(t, e.faulty, e.fixedWith(t, "lazy"), "CONTROL FAILED",
		"after: run 1 fails a control, that its status follows the next colour too: "+
			"Widget demo: status.colour is blue, and should be green")
	g.Expect(run.published(t, "after/"+report.JUnitFile)).To(ContainSubstring(`<failure type="control-failed"`))
	g.Expect(run.published(t, "after/"+report.PageFile)).To(ContainSubstring(`"kind":"control-failed"`))
}

func TestEachOfTheExamplesControlsRefusesTheLazyFix(t *testing.T) {
	needsFull(t)
	t.Parallel()
	e := example(t)
	run := e.start(t, "run", "--focus", "crash-on|denied|hot-loop", "--procs", "3", "--component",
		e.fixedWith(t, "lazy")).exits(t, report.ExitUnexpected)
	NewWithT(t).Expect(run.results(t)).To(And(HaveLen(3), HaveEach(HaveField("Outcome", verdict.ControlFailed))))
}

// A mere speed-up is no fix either, so the late build does not count as having the bug.
func TestNeitherARelapseNorALateBuildIsVerified(t *testing.T) {
	t.Parallel()
	e := example(t)
	e.refuses(t, e.fixedWith(t, "late"), e.fixedWith(t, "relapse"), "before: did not show the bug in 1 of 1 runs",
		"after: still shows the bug in 1 of 1 runs", "and should be blue; it had been right for")
}

func TestARightBuildThatTakesTenSecondsIsNotReproduced(t *testing.T) {
	t.Parallel()
	e := example(t)
	// Its record expects a build that it cannot place to be fixed.
	e.start(t, "run", "--focus", "old-colour", "--quick=false", "--component", e.fixedWith(t, "late")).
		exits(t, report.ExitOK, "provisional: reproduced").verdicts(t, verdict.NotReproduced)
	e.start(t, "verify", "stale", "--quick", "--before", e.faulty, "--after", e.fixed).
		exits(t, report.ExitUsage, "--quick verifies nothing")
}

func TestACaseIsWatchedForTheWindowThatItStates(t *testing.T) {
	t.Parallel()
	e := example(t)
	e.start(t, "run", "--focus", "own-window", "--quick=false", "--component", e.faulty).verdicts(t, verdict.Reproduced)
}
