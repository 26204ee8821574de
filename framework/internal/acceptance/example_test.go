package acceptance_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

var exampleBugs = []string{"crash-on-zero", "denied-list", "hot-loop", "stale-colour"}

// exampleModule is a copy of examples/widgets outside the checkout, with the bugs of testdata/widgets added.
type exampleModule struct {
	dir, program string
	// faulty and fixed are NAME=PATH.
	faulty, fixed string
	// upstream is the history that the record of old-colour speaks of.
	upstream *upstreamHistory
}

var builtExample struct {
	sync.Mutex
	*exampleModule
}

func example(t testing.TB) *exampleModule {
	t.Helper()
	needsNamespaces(t)
	builtExample.Lock()
	defer builtExample.Unlock()
	if builtExample.exampleModule != nil {
		return builtExample.exampleModule
	}
	top, err := filepath.Abs(checkout)
	must(t, err)
	dir, err := os.MkdirTemp(shared, "widgets")
	must(t, err)
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(top, "examples/widgets"))))
	must(t, os.CopyFS(dir, os.DirFS("testdata/widgets")))
	command(dir, "new", "fresh-bare", "--topology", "bare", "--component", "hive").start(t).exits(t, 0, "in main.go")
	record := filepath.Join(dir, "reproducers/hive/fresh-bare/bug.yaml")
	save(t, record, []byte(strings.Replace(readText(t)(record), "component: hive", "component: widget-operator", 1)))
	succeeds(t, dir, "go", "mod", "edit", "-replace", "github.com/ocp-repro/ocp-repro="+top)
	upstream := newUpstreamHistory(t, dir)
	succeeds(t, dir, "go", "build", "-ldflags=-s -w", "-o", "bin/", ".", "./operator")
	succeeds(t, dir, "go", "build", "-ldflags=-s -w -X main.fixed=yes", "-o", "bin/fixed", "./operator")
	builtExample.exampleModule = &exampleModule{
		dir, filepath.Join(dir, "bin/widgets"),
		"widget-operator=" + filepath.Join(dir, "bin/operator"), "widget-operator=" + filepath.Join(dir, "bin/fixed"),
		upstream,
	}
	return builtExample.exampleModule
}

func (e *exampleModule) start(t testing.TB, args ...string) *process {
	t.Helper()
	p := command(t.TempDir(), args...)
	p.cmd.Path = e.program
	return p.start(t)
}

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
	g.Expect(results[3].Timeline).To(ContainElements(
		HaveField("Label", "painting the widget blue"), HaveField("Label", "update widgets/status (200)")))

	// Each case of testdata's bug is named after what it must give.
	limits := e.start(t, "run", "--component", e.faulty, "--focus", "limits|fresh-bare", "--procs", "2")
	for _, r := range limits.wait().results(t) {
		cause, wanted := map[string]string{
			"report": "call r.Once", "mistyped-field": "could not find field", "failed-expect": "Expected",
			"crash-elsewhere": "divide by zero", "refused-by-webhook": "plaid is no colour",
			"unknown-kind":    "no kind Gadget",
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

func TestAProgramThatDoesNothingGivesNoVerdict(t *testing.T) {
	t.Parallel()
	e := example(t)
	e.start(t, "run", "--focus", "stale", "--component", "widget-operator="+executable(t, "#!/bin/sh\nsleep 600"),
		"--source", "widget-operator="+e.dir, "--lab-component-start", "2s").
		inconclusive(t, verdict.Provision, "the real widget-operator to become ready")
}

func TestTheExampleHasItsOwnCommandLineAndSuite(t *testing.T) {
	t.Parallel()
	g, e := NewWithT(t), example(t)
	g.Expect(e.start(t, "list").exits(t, 0, "stale-colour").output()).NotTo(ContainSubstring("autoscaler"))
	g.Expect(e.start(t, "list", "--components").exits(t, 0, "widget-operator").output()).NotTo(ContainSubstring("hive"))

	built, err := suite()
	must(t, err)
	run := command(t.TempDir())
	run.cmd.Path, run.cmd.Dir = built[0], e.dir
	run.cmd.Args = []string{"ginkgo", "--no-color", "--vet=off", "-ldflags=-s -w", "-focus", "stale", "-label-filter",
		"component: containsAny widget-operator", "--", "--component", e.faulty}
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

func TestTheGuidesShowTheExamplesOwnFiles(t *testing.T) {
	t.Parallel()
	for _, page := range []string{"add-a-component.md", "another-module.md"} {
		for name, text := range listings(t, page) {
			NewWithT(t).Expect(readText(t)(filepath.Join(checkout, "examples/widgets", name))).
				To(Equal(string(text)), name)
		}
	}
}
