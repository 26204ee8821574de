package acceptance_test

import (
	"encoding/base64"
	"os"
	"os/exec"
	"testing"

	. "github.com/onsi/gomega"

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
	} {
		run := repro(t, append([]string{"run"}, args...)...).exits(t, 2, cause)
		NewWithT(t).Expect(os.ReadDir(run.cmd.Dir)).To(BeEmpty())
	}
}

func TestDryRunPrintsTheObjectsWithoutTheirSecrets(t *testing.T) {
	t.Parallel()
	const secret = `{"auths": {"registry.example": {"auth": "hunter2"}}}`
	run := repro(t, "run", "--dry-run", "--focus", "autoscaler|router|agent", "--pull-secret", writeFile(t, "pull.json", secret)).exits(t, 0,
		"kind: ClusterDeployment", "hive.openshift.io/delete-after", "kind: MachinePool", "type: KubeVirt", "kind: BareMetalHost", ".dockerconfigjson: REDACTED")
	g := NewWithT(t)
	g.Expect(run.output()).NotTo(Or(ContainSubstring("hunter2"), ContainSubstring(base64.StdEncoding.EncodeToString([]byte(secret)))))
	g.Expect(os.ReadDir(run.cmd.Dir)).To(BeEmpty())
}

func ginkgo(t *testing.T, dir string, args ...string) *process {
	t.Helper()
	p := command(t.TempDir(), append([]string{"tool", "ginkgo", "--vet=off", "--no-color"}, args...)...)
	var err error
	p.cmd.Path, err = exec.LookPath("go")
	must(t, err)
	p.cmd.Dir = dir
	return p.start(t)
}

func TestGinkgoIsRedWhileTheBugIsThere(t *testing.T) {
	needsLab(t)
	t.Parallel()
	ginkgo(t, "../e2e", "-focus", "nothing").exits(t, 1, "matches no case")
	ginkgo(t, "..", "-focus", autoscalerReport).
		exits(t, 1, "expected: 10 workers [4 3 3]", "actual:   12 workers [4 4 4]", "52.8% of memory", "This is a rehearsal", "FAIL!")
}

func TestGinkgoIsGreenWithoutTheBug(t *testing.T) {
	needsFull(t)
	t.Parallel()
	ginkgo(t, "../e2e", "-focus", "autoscaler", "--", "--release", "4.20.13").exits(t, 0, "This is a rehearsal", "2 Passed")
}

func TestGinkgosProcessesReportAsOne(t *testing.T) {
	needsFull(t)
	t.Parallel()
	ginkgo(t, "../e2e", "-procs=3", "-focus", autoscalerReport, "--", "--keep").exits(t, 1, "--keep needs one process")
	ginkgo(t, "../e2e", "-procs=3", "-focus", autoscalerReport, "--", "--release", "4.20.13,4.20.14,4.20.15").
		exits(t, 0, "3 Passed").verdicts(t, verdict.NotReproduced, verdict.NotReproduced, verdict.NotReproduced)
}

func TestGinkgoIsRedForEveryOpenBug(t *testing.T) {
	needsFull(t)
	t.Parallel()
	for focus, actual := range map[string]string{"autoscaler": "12 workers [4 4 4]", "router": "routers evicted in a row", "agent": "2 of 4"} {
		ginkgo(t, "../e2e", "-focus", focus).exits(t, 1, "expected: ", "actual: ", actual, "This is a rehearsal", "1 Passed", "1 Failed")
	}
}
