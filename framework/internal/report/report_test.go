package report

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// markup is what a condition's message could hold: tags, entities that one more decoding would make tags, and the
// page's own seams.
const markup = `<img src=x onerror="top.hit=1"> &lt;b&gt;bold&lt;/b&gt; &amp;lt;i&gt; ` +
	`</script><script>top.hit=1</script> <!-- /*script*/ "q" ü`

func result(bug, release string, v verdict.Verdict, e verdict.Expectation) verdict.Result {
	return verdict.Result{Bug: bug, Case: "report", Release: release, Repeat: 1, Target: "live", JiraComponent: "Hive",
		Finding:     verdict.Finding{Verdict: v, Expected: "10 workers", Actual: "12 workers", Reason: "because"},
		Expectation: e, Outcome: verdict.ExpectKnown.Outcome(v, byVersion(e)), Command: "repro run --focus " + bug}
}

func byVersion(e verdict.Expectation) verdict.Placement {
	return verdict.Placement{Expectation: e, Gone: e == verdict.Fixed}
}

func run(day int, results ...verdict.Result) Run {
	started := time.Date(2026, 2, day, 0, 0, 0, 0, time.UTC)
	return Run{SchemaVersion: schemaVersion, RunID: started.Format("0102"), StartedAt: started, Results: results}
}

func everyOutcome() Run {
	stopped := result("stopped", "4.21", verdict.Inconclusive, verdict.Affected)
	stopped.Stage, stopped.Reason = verdict.Provision, markup+"\x1b\x00"
	return run(1, result("known", "4.21", verdict.Reproduced, verdict.Affected), result("back", "4.22",
		verdict.Reproduced, verdict.Fixed), result("gone", "4.21", verdict.NotReproduced, verdict.Affected), stopped,
		result("absent", "4.21", verdict.Skipped, verdict.Affected))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("\n got %#v\nwant %#v", got, want)
	}
}

func junitLines(t *testing.T, r Run) (suite junitSuite, lines []string) {
	data, err := r.junit()
	must(t, err)
	must(t, xml.Unmarshal(data, &suite))
	for _, c := range suite.Cases {
		state := "passes"
		if c.Skipped != nil {
			state = "skipped"
		} else if c.Failure != nil {
			state, _, _ = strings.Cut(c.Failure.Message, ":")
		}
		lines = append(lines, c.Name+": "+state)
	}
	return suite, lines
}

func TestJUnitTellsOutcomesApartUnderStableNames(t *testing.T) {
	suite, lines := junitLines(t, everyOutcome())
	equal(t, lines, []string{
		`[Jira:"Hive"] known report: passes`, `[Jira:"Hive"] back report: REGRESSION`,
		`[Jira:"Hive"] gone report: APPARENTLY FIXED`, `[Jira:"Hive"] stopped report: INFRASTRUCTURE`,
		`[Jira:"Hive"] absent report: skipped`, conclusiveCase + ": INFRASTRUCTURE", cleanCase + ": passes",
	})
	equal(t, []int{suite.Tests, suite.Failures, suite.Skipped}, []int{7, 4, 1})
	output := suite.Cases[0].Output
	if suite.Name != "ocp-repro" || !strings.Contains(output, "10 workers") || !strings.Contains(output, "12 workers") {
		t.Errorf("suite %q gives a known bug as:\n%s", suite.Name, output)
	}
}

func TestJUnitFailsARunThatShowedNothingOrNeverCleanedUp(t *testing.T) {
	killed := run(1, result("absent", "4.21", verdict.Skipped, verdict.Affected))
	killed.Unswept = true
	_, lines := junitLines(t, killed)
	equal(t, lines[1:], []string{conclusiveCase + ": INFRASTRUCTURE", cleanCase + ": LEFT BEHIND"})
}

func TestJUnitValidates(t *testing.T) {
	root := os.Getenv("REPRO_CONTRACT_DATA")
	if _, err := exec.LookPath("xmllint"); root == "" || err != nil {
		t.Skip("needs xmllint, and the schema under REPRO_CONTRACT_DATA")
	}
	validate := func(document string) ([]byte, error) {
		cmd := exec.Command("xmllint", "--noout", "--nonet", "--schema",
			filepath.Join(root, "openshift-ci/schema/junit-10.xsd"), "-")
		cmd.Stdin = strings.NewReader(document)
		return cmd.CombinedOutput()
	}
	data, err := everyOutcome().junit()
	must(t, err)
	if output, err := validate(string(data)); err != nil {
		t.Errorf("%v: %s", err, output)
	}
	if _, err := validate(strings.Replace(string(data), "classname=", "status=", 1)); err == nil {
		t.Error("the schema accepts an unknown attribute")
	}
}

func TestACrashIsNotInfrastructure(t *testing.T) {
	stored := run(1, result("stopped", "4.21", verdict.Inconclusive, verdict.Affected), crash("dies", "4.21"))
	_, lines := junitLines(t, stored)
	equal(t, lines[:3], []string{
		`[Jira:"Hive"] stopped report: INFRASTRUCTURE`, `[Jira:"Hive"] dies report: CRASHED`,
		conclusiveCase + ": CRASHED",
	})
	var table strings.Builder
	run(1, crash("dies", "4.21")).Summarize(&table)
	for _, text := range []string{table.String(), Describe(crash("dies", "4.21"))} {
		if !strings.Contains(text, "CRASHED") || strings.Contains(text, "INFRASTRUCTURE") {
			t.Errorf("a crash reads:\n%s", text)
		}
	}
}
