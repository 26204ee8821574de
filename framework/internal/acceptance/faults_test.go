package acceptance_test

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestBugsThatNeedAFaultShowAndAreFixed(t *testing.T) {
	t.Parallel()
	const yes, no, focus = verdict.Reproduced, verdict.NotReproduced, "lost-update|swallowed-error"
	g, e := NewWithT(t), example(t)
	run := e.start(t, "run", "--focus", focus, "--procs", "2", "--component", e.faulty).exits(t, report.ExitUnexpected,
		`fault:    Fail(bare.Request{Verb: "update", Kind: "ConfigMap", Name: "notes", Field: "data.demo"})`,
		"== trigger: writing a note", "/notes [fault: it was failed]", "the lab has failed this request",
		"/notes [fault: it was held]", `data.other: "urgent" -> (none)`)
	results := run.verdicts(t, yes, yes)
	g.Expect(results).To(HaveEach(HaveField("Faults", ConsistOf(HaveField("Fired", true)))))
	// The Widget was not judged, so only the evidence tells of it.
	evidence := filepath.Join(run.artifacts, results[0].Evidence)
	g.Expect(run.output()).NotTo(ContainSubstring("status.share: "))
	g.Expect(readText(t)(filepath.Join(evidence, "story.txt"))).To(ContainSubstring("status.share: (none) -> 25"))
	g.Expect(readText(t)(filepath.Join(evidence, "written.yaml"))).
		To(And(ContainSubstring("kind: ConfigMap"), ContainSubstring("kind: Widget"), Not(ContainSubstring("probe-"))))

	fixed := e.start(t, "run", "--focus", focus, "--procs", "2", "--component", e.fixed).exits(t, report.ExitOK)
	fixed.verdicts(t, no, no)
	g.Expect(fixed.output()).NotTo(ContainSubstring("story:"))

	e.start(t, "verify", "lost-update", "--repeat", "1", "--before", run.artifacts, "--after", fixed.artifacts).
		exits(t, report.ExitInconclusive, `the stories first part after the step "adding a note between`,
			"ConfigMap notes: data.other\n      before: (none)\n      after:  nothing\n")
}

func TestEachKindOfFaultDoesWhatItSays(t *testing.T) {
	t.Parallel()
	g, e := NewWithT(t), example(t)
	results := e.start(t, "run", "--focus", "^faults|early-fault", "--procs", "2", "--component", e.fixed).
		wait().
		results(t)
	g.Expect(results).To(HaveLen(7))
	for _, r := range results {
		if cause, fails := map[string]string{
			"unknown-kind": `is refused: the hub serves no kind "Gadget"`, "unfired": "did not fire",
		}[r.Case]; fails {
			g.Expect(r).
				To(And(HaveField("Verdict", verdict.Inconclusive), HaveField("Reason", ContainSubstring(cause))))
			continue
		}
		g.Expect(r.Verdict).To(Equal(verdict.NotReproduced), r.Case+": "+r.Reason)
		g.Expect(r.Faults).To(HaveLen(1))
		g.Expect(r.Faults[0].Fired).To(BeTrue())
		g.Expect(strings.ToLower(string(r.Faults[0].Kind))).To(Equal(strings.ReplaceAll(r.Case, "-", "")))
		g.Expect(r.Story.Events).
			To(ContainElement(HaveField("Write", And(Not(BeNil()), HaveField("Fault", r.Faults[0].Kind)))))
	}
}

func TestExploreFindsASwallowedErrorAndNothingOnItsFix(t *testing.T) {
	t.Parallel()
	g, e := NewWithT(t), example(t)
	// However short the budget, the first fault is tried.
	explore := func(build string) *process {
		budget := "1ns"
		if isFull() {
			budget = "1h"
		}
		return e.start(t, "explore", "sometimes", "--component", build, "--budget", budget)
	}
	run := explore(e.faulty).exits(t, report.ExitUnexpected, "Findings: 1.", "confirmed 2 times more: reproduced",
		`At the start of the step "writing a note", write`,
		`r.Component.Fail(bare.Request{Verb: "update", Kind: "ConfigMap", Name: "notes", Field: "data.demo"})`)
	g.Expect(run.results(t)).To(HaveEach(HaveField("Faults", BeEmpty())))
	explore(e.fixed).exits(t, report.ExitOK, "Findings: 0.", "the same verdict")

	e.start(t, "verify", "sometimes", "--repeat", "1", "--before", filepath.Join(run.artifacts, "tries/1"), "--after",
		run.artifacts).wait().awaitOutput(t, "had a fault from explore")
	e.start(t, "explore", "limits", "--case", "failed-expect", "--component", e.fixed).
		exits(t, report.ExitInconclusive, "gives no verdict without a fault")
	e.start(t, "explore", "sometimes").
		exits(t, report.ExitUsage, "needs a build: give --component widget-operator=PATH")
	e.start(t, "explore", "sometimes", "--budget", "0s").exits(t, report.ExitUsage, "above zero")
	repro(t, "explore", "router-eviction").exits(t, report.ExitUsage, "only a bare hub in the lab takes faults")
}
