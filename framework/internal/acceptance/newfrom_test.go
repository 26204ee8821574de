package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/components/autoscaleroperator"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/shell"
)

// startFromDumps writes a bug from an invented dump and, where it is at hand, one from a real must-gather.
func startFromDumps(t *testing.T, dir string) (bugs int) {
	from := func(bug, path string, objects ...string) *process {
		args := []string{"new", bug, "--component", autoscaleroperator.Component.Name, "--from", path}
		for _, object := range objects {
			args = append(args, "--object", object)
		}
		bugs++
		return command(dir, args...).start(t).exits(t, report.ExitOK, "names and addresses remain")
	}
	from("gathered", filepath.Join(checkoutPath(t), "framework/internal/extract/testdata/dump.yaml"), "Gateway/main").
		exits(t, report.ExitOK, "Pod shop/setup-x", "Left out:", "Secret shop/pull: the value of data")
	if data := os.Getenv("REPRO_CONTRACT_DATA"); data != "" {
		// The component has an Infrastructure already, and the API server a Service. The rule's text has braces.
		from(
			"gathered-real",
			filepath.Join(data, "must-gather"),
			"Infrastructure/cluster",
			"Service/kubernetes",
			"deployments/router-default",
			"MachineSet/ci-ln-5ylibmb-d5d6b-dfvr6-worker-us-east-1b",
			"PrometheusRule/dns",
		).
			exits(t, report.ExitOK, "Service openshift-ingress/router-default", "us-east-1b-8vft5", "Node ip-10-0-",
				"Secret aws-cloud-credentials: it is named, but was not collected")
	}
	return bugs
}

// runFromDumps runs those bugs, once they are compiled.
func runFromDumps(t *testing.T, run func(...string) *process) {
	needsNamespaces(t)
	c, idler := autoscaleroperator.Component, filepath.Join(t.TempDir(), idlerName)
	must(t, os.Symlink(program(), idler))
	script := executable(t, fmt.Sprintf("#!/bin/sh\n%s=%s exec %s", idlerVariable, c.Name, shell.Word(idler)))
	results := run("gathered", "--release", idlerRelease, "--crds", neighboursCRDs(t, c.Name),
		"--component", c.Name+"="+script, "--source", c.Name+"="+realCRDs(t, c)).
		verdicts(t, verdict.Inconclusive, verdict.Inconclusive)
	// A fixture that is refused would have ended it earlier.
	NewWithT(t).Expect(results).To(HaveEach(HaveField("Reason", ContainSubstring("call r.Once"))))
}

func TestANewModuleCompilesAsItIsWritten(t *testing.T) {
	needsLab(t)
	t.Parallel()
	dir := t.TempDir()
	command(dir, "new", "--module", "example.com/team/bugs/v2", "--component", "machine-approver").start(t).
		exits(t, report.ExitOK, "cd bugs")
	dir = filepath.Join(dir, "bugs")
	command(dir, "new", "first", "--topology", "bare", "--component", "hive").start(t).exits(t, report.ExitOK)
	// This compiles the program and its suite, and spares their links.
	listed := succeeds(t, dir, "env", "GOWORK=off", "go", "list", "-export", "-test", "./...", "tool")
	for _, name := range []string{"/v2.test", "/v2/components", "/v2/reproducers/hive/first", "/ginkgo"} {
		NewWithT(t).Expect(listed).To(ContainSubstring(name + "\n"))
	}
}
