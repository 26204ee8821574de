package junit

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/plaintext"
	. "github.com/ocp-repro/ocp-repro/framework/internal/report/reporttest"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func junitLines(t *testing.T, r report.Run) (suite junitSuite, lines []string) {
	data, err := Marshal(r)
	NewWithT(t).Expect(err).To(Succeed())
	NewWithT(t).Expect(xml.Unmarshal(data, &suite)).To(Succeed())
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
	suite, lines := junitLines(t, EveryOutcome())
	NewWithT(t).Expect(lines).To(Equal([]string{
		`[Jira:"Hive"] known report: passes`, `[Jira:"Hive"] back report: REGRESSION`,
		`[Jira:"Hive"] gone report: APPARENTLY FIXED`, `[Jira:"Hive"] stopped report: INFRASTRUCTURE`,
		`[Jira:"Hive"] absent report: skipped`, conclusiveCase + ": INFRASTRUCTURE", cleanCase + ": passes",
	}))
	NewWithT(t).Expect([]int{suite.Tests, suite.Failures, suite.Skipped}).To(Equal([]int{7, 4, 1}))
	output := suite.Cases[0].Output
	if suite.Name != "ocp-repro" || !strings.Contains(output, "10 workers") || !strings.Contains(output, "12 workers") {
		t.Errorf("suite %q gives a known bug as:\n%s", suite.Name, output)
	}
}

func TestJUnitFailsARunThatShowedNothingOrNeverCleanedUp(t *testing.T) {
	killed := Run(1, Result("absent", "4.21", verdict.Skipped, verdict.Affected))
	killed.Unswept = true
	_, lines := junitLines(t, killed)
	NewWithT(t).Expect(lines[1:]).To(Equal([]string{conclusiveCase + ": INFRASTRUCTURE", cleanCase + ": LEFT BEHIND"}))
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
	data, err := Marshal(EveryOutcome())
	NewWithT(t).Expect(err).To(Succeed())
	if output, err := validate(string(data)); err != nil {
		t.Errorf("%v: %s", err, output)
	}
	if _, err := validate(strings.Replace(string(data), "classname=", "status=", 1)); err == nil {
		t.Error("the schema accepts an unknown attribute")
	}
}

func TestACrashIsNotInfrastructure(t *testing.T) {
	stored := Run(1, Result("stopped", "4.21", verdict.Inconclusive, verdict.Affected), Crash("dies", "4.21"))
	_, lines := junitLines(t, stored)
	NewWithT(t).Expect(lines[:3]).To(Equal([]string{
		`[Jira:"Hive"] stopped report: INFRASTRUCTURE`, `[Jira:"Hive"] dies report: CRASHED`,
		conclusiveCase + ": CRASHED",
	}))
	var table strings.Builder
	plaintext.Summarize(&table, Run(1, Crash("dies", "4.21")))
	for _, text := range []string{table.String(), plaintext.Describe(Crash("dies", "4.21"))} {
		if !strings.Contains(text, "CRASHED") || strings.Contains(text, "INFRASTRUCTURE") {
			t.Errorf("a crash reads:\n%s", text)
		}
	}
}

func TestNeitherARehearsalNorAnUnplacedBuildPassesAsABuild(t *testing.T) {
	g := NewWithT(t)
	r := verdict.Result{
		Bug:     "b",
		Case:    "c",
		Outcome: verdict.NotOnRecord,
		Finding: verdict.Finding{Verdict: verdict.NotReproduced},
	}
	g.Expect(caseOf(r)).To(And(HaveField("Name", "b c"), HaveField("Skipped.Message", HavePrefix("NOT ON RECORD"))))
	g.Expect(report.Run{Results: []verdict.Result{r}}.ExitStatus()).To(Equal(report.ExitOK))
	r.Rehearsal = true
	g.Expect(caseOf(r).Name).To(Equal("b c [rehearsal]"))
}
