package acceptance_test

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

var exampleBugs = []string{"crash-on-zero", "denied-list", "hot-loop", "stale-colour"}

func TestTheExamplesBugsShowAndAreFixed(t *testing.T) {
	t.Parallel()
	const yes, no = verdict.Reproduced, verdict.NotReproduced
	g, e, focus := NewWithT(t), example(t), strings.Join(exampleBugs, "|")
	run := e.start(t, "run", "--focus", focus, "--procs", "2", "--component", e.faulty,
		"--component", "rival="+executable(t, "#!/bin/sh"), "--source", "rival="+e.dir).
		exits(t, report.ExitUnexpected, "Using the lab that is up")
	results := run.verdicts(t, yes, yes, yes, yes)
	for i, actual := range []string{
		`widget-operator panicked: .*divide by zero`, `list secrets repro-\w+ \(403\)`, `\d+ writes to widgets demo`,
		`^Widget demo: status.colour is red, and should be blue$`,
	} {
		g.Expect(results[i].Actual).To(MatchRegexp(actual))
		g.Expect(results[i].Rehearsal).To(BeFalse())
	}
	g.Expect(results[3].Reason).To(HavePrefix("The operator copies the colour only"))
	g.Expect(run.output()).To(ContainSubstring("report: trigger: painting the widget blue"))
	g.Expect(run.output()).To(And(ContainSubstring("== trigger: painting the widget blue"),
		ContainSubstring("status.observedGeneration: 1 -> 2"), MatchRegexp(`of Widget repro-\w+/demo, \d+ times`)))
	g.Expect(results[3].About.Spec).To(HaveSuffix("/" + results[3].Bug))

	// Each case of testdata's bug is named after what it must give.
	limits := e.start(t, "run", "--component", e.faulty, "--focus", "limits|fresh-bare", "--procs", "2")
	for _, r := range limits.wait().results(t) {
		cause, wanted := map[string]string{
			"report": "call r.Once", "mistyped-field": "could not find field", "failed-expect": "Expected",
			"crash-elsewhere": "divide by zero", "refused-by-webhook": "plaid is no colour",
			"unknown-kind": "no kind Gadget", "mistyped-patch": `unknown field "spec.color"`,
			"step-after-sign": "call r.Once", "old-sign": "held before the trigger and ever since",
			"mistyped-path": "could not find field status.color in the CRD", "another-crash": "not the reported crash",
		}[r.Case], verdict.Inconclusive
		if cause == "" {
			wanted = no
		}
		g.Expect(r).To(And(HaveField("Verdict", wanted), HaveField("Reason", ContainSubstring(cause))), r.Name())
	}

	results = e.start(t, "run", "--component", e.fixed, "--focus", focus, "--procs", "2").
		exits(t, report.ExitOK, "--quick skips").verdicts(t, no, no, no, no)
	g.Expect(results).To(HaveEach(HaveField("Controls", ConsistOf(HaveField("Held", true)))))
	g.Expect(results[3].Actual).To(Equal("Widget demo: status.colour is blue, as it should be blue"))
}

func TestTheExampleHasItsOwnCommandLineAndSuite(t *testing.T) {
	t.Parallel()
	g, e := NewWithT(t), example(t)
	g.Expect(e.start(t, "list").exits(t, 0, "stale-colour").output()).NotTo(ContainSubstring("autoscaler"))
	g.Expect(e.start(t, "list", "--components").exits(t, 0, "widget-operator").output()).NotTo(ContainSubstring("hive"))

	tool, err := ginkgoTool()
	must(t, err)
	args := []string{"ginkgo", "--no-color", "--vet=off", "-ldflags=-s -w", "-focus", "stale", "-label-filter",
		"component: containsAny widget-operator"}
	if !isFull() { // Otherwise ginkgo compiles the folder itself.
		args = append(args, e.suite())
	}
	run := command(t.TempDir())
	run.cmd.Path, run.cmd.Dir, run.cmd.Args = tool, e.dir, append(args, "--", "--component", e.faulty)
	run.start(t).
		exits(t, 1, "expected: its status is blue", "actual:   Widget demo: status.colour is red").
		verdicts(t, verdict.Reproduced)
}

func TestBadInputForABareHubIsRefused(t *testing.T) {
	t.Parallel()
	e, elsewhere := example(t), executable(t, "#!/bin/sh")
	for cause, args := range map[string][]string{
		`unknown component "gadget"`: {"--component", "gadget=/bin/sh"},
		"it has no config/crd.yaml": {
			"--component", e.faulty, "--source", "widget-operator=" + t.TempDir(),
		},
		"go.mod names github.com/ocp-repro/ocp-repro": {
			"--component", e.faulty, "--source", "widget-operator=" + checkoutPath(t),
		},
		"has no build: add --component widget-operator": {"--source", "widget-operator=" + e.dir},
		"unparsed: broken.yaml: yaml: line 3":           {"--focus", "unparsed"},
		"topology is mesh, and the spec builds bare":    {"--focus", "mislabelled"},
		"add --source widget-operator=DIR":              {"--component", "widget-operator=" + elsewhere},
		"matches no case":                               {"--label-filter", "topology:hive"},
	} {
		e.start(t, append([]string{"run", "--focus", "stale"}, args...)...).exits(t, report.ExitUsage, cause)
	}
	e.start(t, "run", "--focus", "rejected", "--component", e.faulty).
		inconclusive(t, verdict.Provision, `: Widget demo: Widget.example.com "demo" is invalid: spec.size`)
	run := e.start(t, "run", "--focus", strings.Join(exampleBugs, "|")).
		exits(t, report.ExitInconclusive, "(cases: 4): use --component widget-operator=PATH")
	NewWithT(t).Expect(strings.Count(run.output(), "\n")).To(BeNumerically("<=", 4))
	NewWithT(t).Expect(run.results(t)).To(HaveEach(HaveField("Command", HavePrefix(filepath.Base(e.program)+" run "))))
}

func checkoutPath(t testing.TB) string {
	top, err := filepath.Abs(checkout)
	must(t, err)
	return top
}

func TestTheGuideShowsTheExamplesOwnFile(t *testing.T) {
	t.Parallel()
	for name, text := range listings(t, "add-a-component.md") {
		NewWithT(t).Expect(readText(t)(filepath.Join(checkout, "examples/widgets", name))).To(Equal(string(text)), name)
	}
}
