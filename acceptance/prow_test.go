package acceptance_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/payload/payloadtest"
	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const onDemand = "MULTISTAGE_PARAM_OVERRIDE_REPRO_"

func TestTheLiveStepsRunAndCleanUp(t *testing.T) {
	t.Parallel()
	g, lab, job := NewWithT(t), sharedLab(t), newProwJob(t, "4.21", "aws-ovn-kubevirt")
	job.env["RELEASE_IMAGE_LATEST"] = "lab.invalid/ocp-release:4.21.7"
	job.copy("profile/pull-secret", lab.settings.PullSecret)

	// With no hub in SHARED_DIR, neither KUBECONFIG nor the pod's own cluster may take its place.
	job.copy("tmp/kubeconfig", lab.settings.Kubeconfig)
	job.env["KUBECONFIG"] = filepath.Join(job.root, "tmp/kubeconfig")
	job.env["KUBERNETES_SERVICE_HOST"], job.env["KUBERNETES_SERVICE_PORT"], _ = strings.Cut(
		strings.TrimPrefix(lab.Address(), "https://"),
		":",
	)
	job.step("ocp-repro-run").exits(t, report.ExitUsage, "needs the hub's kubeconfig")
	job.step("ocp-repro-cleanup").exits(t, report.ExitOK, "No hub")

	job.copy("shared/kubeconfig", lab.settings.Kubeconfig)
	job.write("shared/repro.yaml", "timeouts: {poll: 200ms}\ntimers: {routersQuiet: 4s}\n")
	killed := job.step("ocp-repro-run")
	killed.awaitOutput(t, "precondition: ")
	must(t, killed.cmd.Process.Kill()) // It reaches the suite only if the script has exec'd it.
	killed.awaitEndOfAll(t)
	g.Expect(lab.holdings(t, killed.namespace(t))).NotTo(BeEmpty())
	killed.verdicts(t, verdict.Inconclusive, verdict.Inconclusive)
	job.step("ocp-repro-cleanup").exits(t, report.ExitOK, "Nothing of the run remains")
	g.Expect(lab.holdings(t, killed.namespace(t))).To(BeEmpty())

	job.parameters[onDemand+"FOCUS"], job.parameters[onDemand+"EXPECT"] = routerReport, "fixed"
	run := job.step("ocp-repro-run").exits(t, report.ExitUnexpected)
	r := run.verdicts(t, verdict.Reproduced)[0]
	g.Expect([]string{run.stored(t).RunID, r.Release, r.ResolvedRelease, r.JobURL}).To(HaveExactElements(
		"prow-"+job.env["PROW_JOB_ID"], "4.21", "4.21.7", HaveSuffix("/logs/periodic-aws-ovn-kubevirt/1901")))
	g.Expect(run.published(t, report.JUnitFile)).To(ContainSubstring("NOT FIXED: reproduced"))
	g.Expect(run.published(t, report.PageFile)).To(ContainSubstring(r.JobURL))
}

func TestTheLabStepRunsThePayloadsComponents(t *testing.T) {
	needsNamespaces(t)
	t.Parallel()
	sharedLab(t) // It has fetched the newest Kubernetes servers.
	g, registry, job := NewWithT(t), payloadtest.Serve(t), newProwJob(t, "4.22", "lab")
	cache, err := os.UserCacheDir()
	must(t, err)
	servers, _ := filepath.Glob(filepath.Join(cache, "ocp-repro/kubernetes/1.*/kube-apiserver"))
	theirCache := strings.TrimPrefix(job.env["XDG_CACHE_HOME"], job.root) + "/ocp-repro/kubernetes"
	must(t, os.MkdirAll(job.root+theirCache, 0o755))
	job.copy(theirCache, filepath.Dir(servers[len(servers)-1]))

	const nightly = "4.22.0-0.nightly-2026-06-01-000000"
	operator := filepath.Join(job.root, "bin", operatorName)
	must(t, os.Symlink("repro", operator))
	script := fmt.Sprintf("#!/bin/sh\nexec %s %s %s/tmp/notes.json \"$@\"\n", operator, registry.Host(), job.root)
	job.env["RELEASE_IMAGE_LATEST"] = operatorPayload(
		registry,
		nightly,
		payloadtest.File{Name: "usr/bin/ingress-operator", Content: script},
	)
	job.parameters["REPRO_PULL_SECRET"] = job.write(
		"pull-secret",
		`{"auths": {"lab.invalid": {"auth": "bGFiOmxhYg=="}}}`,
	)
	job.parameters[onDemand+"FOCUS"], job.parameters[onDemand+"EXPECT"] = routerReport+"|aws-lifecycle|agent", "fixed"

	// The other two would be rehearsals.
	r := job.step("ocp-repro-lab").exits(t, report.ExitOK).verdicts(t, verdict.NotReproduced)[0]
	g.Expect(r.Release).To(Equal(nightly))
	g.Expect(r.Rehearsal).To(BeFalse())
}

func TestTheHostsStepWritesAnInventoryThatTheSuiteAccepts(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("/usr/bin/jq"); err != nil {
		t.Skip("needs jq")
	}
	job := newProwJob(t, "4.21", "metal-ovn-agent")
	var hosts []string
	for i := range 4 {
		hosts = append(hosts, fmt.Sprintf(`{"name": "extraworker-%d", "ports": [{"address": "00:AA:00:00:00:0%[1]d"}],
			"driver_info": {"address": "redfish://192.0.2.1:8000/%[1]d", "username": "admin", `+
			`"password": "hunter2"}}`, i))
	}
	job.parameters["EXTRA_BAREMETALHOSTS_FILE"] = job.write("hosts.json", "["+strings.Join(hosts, ",")+"]")
	job.write("shared/packet-conf.sh", "IP=192.0.2.1 SSHOPTS=(-q)")
	// This ssh connects to nothing: it runs the query, answers for oc, and prints any other command.
	job.write("bin/ssh", `#!/bin/sh
case "$4" in jq*) eval "$4";; oc*) echo 192.0.2.23;; *) echo "$4";; esac`)
	job.step("ocp-repro-hosts").exits(t, report.ExitOK, "address=/ocp-repro.test/192.0.2.23")

	job.env["REPRO_DRY_RUN"] = "true"
	job.step("ocp-repro-run").
		exits(t, report.ExitOK, "bootMACAddress: 00:aa:00:00:00:03", "address: 192.0.2.23",
			"baseDomain: ocp-repro.test")
}
