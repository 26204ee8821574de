package acceptance_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestBadInputExitsTwoAndCreatesNothing(t *testing.T) {
	t.Parallel()
	for cause, args := range map[string][]string{
		`"four" is not a version`:             {"--release", "four"},
		"4.12 is not supported":               {"--release", "4.12"},
		"matches no case":                     {"--focus", "nonesuch"},
		`:2: unknown key "hive.platfrm"`:      {"--config", writeFile(t, "repro.yaml", "hive:\n  platfrm: aws\n")},
		"absent.yaml: no such file":           {"--config", "absent.yaml"},
		"absent.json does not exist":          {"--pull-secret", "absent.json"},
		"unknown flag: --relaese":             {"--relaese", "4.21"},
		"a live run needs the hub's kubeconf": {"--target", "live"},
		"kubeconfig names a real cluster":     {"--config", writeFile(t, "hub.yaml", "kubeconfig: hub.yaml\n")},
		"--hive-reuse names a real cluster":   {"--hive-reuse", "a/b"},
		"requireReal: hive has no build":      {"--require-real"},
		"noRehearsals leaves no bug":          {"--no-rehearsals"},
	} {
		run := repro(t, append([]string{"run"}, args...)...).exits(t, 2, cause)
		NewWithT(t).Expect(os.ReadDir(run.cmd.Dir)).To(BeEmpty())
	}
}

func TestDryRunPrintsTheObjectsWithoutTheirSecrets(t *testing.T) {
	t.Parallel()
	const secret = `{"auths": {"registry.example": {"auth": "hunter2"}}}`
	run := repro(t, "run", "--dry-run", "--focus", "autoscaler|router|agent", "--pull-secret",
		writeFile(t, "pull.json", secret)).exits(t, 0, "kind: ClusterDeployment", "hive.openshift.io/delete-after",
		"kind: MachinePool", "type: KubeVirt", "kind: BareMetalHost", ".dockerconfigjson: REDACTED")
	g := NewWithT(t)
	g.Expect(run.output()).
		NotTo(Or(ContainSubstring("hunter2"), ContainSubstring(base64.StdEncoding.EncodeToString([]byte(secret)))))
	g.Expect(os.ReadDir(run.cmd.Dir)).To(BeEmpty())
}

func TestGinkgosTimeoutIsHonoured(t *testing.T) {
	t.Parallel()
	lab := sharedLab(t)
	run := ginkgo(t, append([]string{"-timeout", "8s", "--", "--config", lab.configFile}, endless...)...)
	run.exits(t, 1, "the run timed out after").verdicts(t, verdict.Inconclusive)
	NewWithT(t).Expect(lab.holdings(t, run.namespace(t))).To(BeEmpty())
}

func TestAConfigurationWithManyMistakesNamesAFew(t *testing.T) {
	t.Parallel()
	var keys strings.Builder
	for i := range 50000 {
		fmt.Fprintf(&keys, "key%d: value\n", i)
	}
	run := repro(t, "run", "--config", writeFile(t, "repro.yaml", "%s", &keys)).
		exits(t, 2, `"key0"`, "more errors follow")
	NewWithT(t).Expect(strings.Count(run.output(), "\n")).To(BeNumerically("<", 10))
}

func TestLabUpReplacesNoOtherFile(t *testing.T) {
	t.Parallel()
	const content = "kubeconfig: hub\nbaseDomain: example.com\n"
	hub := writeFile(t, "hub.yaml", content)
	repro(t, "lab", "up", "--write-config", hub).exits(t, 2, "is not the configuration of a lab")
	NewWithT(t).Expect(os.ReadFile(hub)).To(BeEquivalentTo(content))
	must(t, config.CheckReplaceable(sharedLab(t).configFile))
}

func TestGinkgoRefusesAFocusThatMatchesNothing(t *testing.T) {
	needsLab(t)
	t.Parallel()
	ginkgo(t, "-focus", "nothing").exits(t, 1, "matches no case")
}

func TestGinkgoIsGreenWithoutTheBug(t *testing.T) {
	needsFull(t)
	t.Parallel()
	ginkgo(t, "-focus", "autoscaler", "--", "--release", "4.20.13").exits(t, 0, "This is a rehearsal", "2 Passed")
}

func TestGinkgosProcessesReportAsOne(t *testing.T) {
	needsFull(t)
	t.Parallel()
	ginkgo(t, "-procs=3", "-focus", autoscalerReport, "--", "--keep").exits(t, 1, "need one process")
	ginkgo(t, "-procs=3", "-focus", autoscalerReport, "--", "--release", "4.20.13,4.20.14,4.20.15").
		exits(t, 0, "3 Passed").verdicts(t, verdict.NotReproduced, verdict.NotReproduced, verdict.NotReproduced)
}

// The example's suite is red for a bare bug.
func TestGinkgoIsRedForEveryOpenBug(t *testing.T) {
	needsFull(t)
	t.Parallel()
	for focus, texts := range map[string][]string{
		"autoscaler": {"expected: 10 workers [4 3 3]", "actual:   12 workers [4 4 4]", "52.8% of memory"},
		"router":     {"routers evicted in a row"},
		"agent":      {"2 of 4"},
	} {
		t.Run(focus, func(t *testing.T) {
			t.Parallel()
			ginkgo(t, "-focus", focus).exits(t, 1,
				append(texts, "expected: ", "actual: ", "This is a rehearsal", "FAIL!", "1 Passed", "1 Failed")...)
		})
	}
}

// Ginkgo looks for its own import in a folder's test files, and otherwise runs them as plain Go tests.
func TestGinkgoNeverPassesWithoutRunningTheSuite(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"repro_test.go", "e2e/e2e_test.go", "examples/widgets/suite_test.go"} {
		if !strings.Contains(readText(t)(filepath.Join(checkout, file)), `_ "github.com/onsi/ginkgo/v2"`) {
			t.Errorf("ginkgo does not take the folder of %s for a suite", file)
		}
	}
	needsLab(t)
	built, err := suite()
	must(t, err)
	run := command(t.TempDir())
	run.cmd.Path, run.cmd.Args = "/bin/sh", []string{"ginkgo", "-c", `"$0"; exit $?`, built[1]}
	run.start(t).exits(t, 2, "ginkgo passed no flags")
}

// This is what ginkgo -r does with the top folder and e2e.
func TestGinkgoRunsTheBugsOfTwoFoldersOnce(t *testing.T) {
	needsLab(t)
	t.Parallel()
	built, err := suite()
	must(t, err)
	second := filepath.Join(shared, "e2e.test")
	must(t, os.Link(built[1], second))
	run := ginkgo(t, "-v", "-dry-run", "-focus", autoscalerReport, second).exits(t, 0, "Ginkgo ran 2 suites")
	NewWithT(t).Expect(strings.Count(run.output(), "1 Passed")).To(Equal(1), run.output())
}
