package acceptance_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const onDemand = "MULTISTAGE_PARAM_OVERRIDE_REPRO_"

func TestTheLiveStepsRunAndCleanUp(t *testing.T) {
	t.Parallel()
	g, lab, job := NewWithT(t), sharedLab(t), newProwJob(t, "4.21", "aws-ovn-kubevirt")
	job.images["release:latest"] = "lab.invalid/ocp-release:4.21.7"
	job.copy("profile/pull-secret", lab.settings.PullSecret)

	// With no hub in SHARED_DIR, neither KUBECONFIG nor the pod's own cluster may take its place.
	job.copy("tmp/kubeconfig", lab.settings.Kubeconfig)
	job.env["KUBECONFIG"] = filepath.Join(job.root, "tmp/kubeconfig")
	job.env["KUBERNETES_SERVICE_HOST"], job.env["KUBERNETES_SERVICE_PORT"], _ = strings.Cut(
		strings.TrimPrefix(lab.Address(), "https://"), ":")
	job.step("ocp-repro-run").exits(t, report.ExitUsage, "needs the hub's kubeconfig")
	job.step("ocp-repro-cleanup").exits(t, report.ExitOK, "No hub")

	job.asSelf = true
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
		"prow-"+job.env["PROW_JOB_ID"], "4.21", "4.21.7",
		HaveSuffix("/test-platform-results-public/logs/periodic-aws-ovn-kubevirt/1901")))
	g.Expect(run.published(t, report.JUnitFile)).To(ContainSubstring("NOT FIXED: reproduced"))
	g.Expect(run.published(t, report.PageFile)).To(ContainSubstring(r.JobURL))
}

func TestTheLiveStepTakesTheLeasedAccountsDomain(t *testing.T) {
	t.Parallel()
	job := newProwJob(t, "4.21", "aws-ovn-hypershift")
	job.env["CLUSTER_TYPE"], job.env["LEASED_RESOURCE"], job.env["REPRO_DRY_RUN"] = "aws", "us-west-2", "true"
	job.step("ocp-repro-run").exits(t, report.ExitOK, "--base-domain=origin-ci-int-aws.", "--region=us-west-2")
	job.write("profile/baseDomain", "leased.test\n")
	job.step("ocp-repro-run").exits(t, report.ExitOK, "--base-domain=leased.test ", "--additional-tags=expirationDate=")
}

func TestTheCleanupStepWaitsForAnAbortedRunButNotForEver(t *testing.T) {
	t.Parallel()
	job := newProwJob(t, "4.21", "aws-ovn-hive")
	job.write("shared/kubeconfig", "")
	job.write("bin/repro", `#!/bin/sh
[ -e "$TMPDIR/asked" ] && exit 3
touch "$TMPDIR/asked"; exit 2`)
	job.step("ocp-repro-cleanup").exits(t, report.ExitInconclusive)
	job.write("bin/repro", "#!/bin/sh\nexit 2")
	job.parameters["RUN_END_SECONDS"] = "0"
	job.step("ocp-repro-cleanup").exits(t, report.ExitUsage)
}

func TestTheBucketStepNamesTheLeasedAccountsBucket(t *testing.T) {
	t.Parallel()
	job := newProwJob(t, "4.21", "aws-ovn-hypershift")
	// Neither connects to anything. The account has one bucket.
	job.write("bin/oc", "#!/bin/sh\necho \"oc $*\"")
	job.write("bin/aws", `#!/bin/sh
case "$*" in sts*) cat "$AWS_SHARED_CREDENTIALS_FILE";; *" ocp-repro-oidc-1111") ;; *) exit 254;; esac`)
	job.step("ocp-repro-bucket").exits(t, 1, "needs a lasting key")
	job.write("profile/.awscred", "1111")
	job.step("ocp-repro-bucket").exits(t, 0, "=bucket=ocp-repro-oidc-1111", "{.data.name}=ocp-repro-oidc-1111")
	job.write("profile/.awscred", "2222")
	NewWithT(t).Expect(job.step("ocp-repro-bucket").exits(t, 1, "needs an OIDC bucket").output()).
		NotTo(ContainSubstring("oc set"))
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
	job.step("ocp-repro-hosts").
		exits(t, report.ExitOK, "address=/ocp-repro.test/192.0.2.23", "acl hosted dst 192.0.2.23")

	job.env["REPRO_DRY_RUN"] = "true"
	job.step("ocp-repro-run").
		exits(t, report.ExitOK, "bootMACAddress: 00:aa:00:00:00:03", "address: 192.0.2.23",
			"baseDomain: ocp-repro.test", `osImageVersion: "4.21"`)
}
