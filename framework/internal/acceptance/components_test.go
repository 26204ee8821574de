package acceptance_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/internal/payload/payloadtest"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const routerReport = "router-eviction report"

func executable(t *testing.T, script string) string {
	t.Helper()
	path := writeFile(t, "my build, v2", "%s", script)
	must(t, os.Chmod(path, 0o700))
	return path
}

// pulling prepares repro with an empty cache of images and none of the user's pull secrets. It keeps the user's
// Kubernetes servers.
func pulling(t *testing.T, args ...string) *process {
	t.Helper()
	own, err := os.UserCacheDir()
	must(t, err)
	p := command(t.TempDir(), args...)
	servers, cache := filepath.Join(own, "ocp-repro", "kubernetes"), filepath.Join(p.cmd.Dir, "cache", "ocp-repro")
	must(t, os.MkdirAll(servers, 0o755))
	must(t, os.MkdirAll(cache, 0o755))
	must(t, os.Symlink(servers, filepath.Join(cache, "kubernetes")))
	p.cmd.Env = append(append(p.cmd.Env, payloadtest.NoPullSecrets(t)...), "XDG_CACHE_HOME="+filepath.Dir(cache))
	return p
}

// operatorPayload publishes a payload whose ingress operator is the layer. Its other images do not exist, so a run must
// not ask for them.
func operatorPayload(registry *payloadtest.Registry, version string, layer ...payloadtest.File) string {
	return registry.Push("release:latest", payloadtest.References(version, map[string]string{
		"cluster-ingress-operator": registry.Push("content:ingress", layer),
		"cluster-autoscaler":       registry.Host() + "/content:missing",
	}))
}

// The daily job's test runs a payload's component too, with its source.
func TestAPayloadsComponentRunsWithoutItsSource(t *testing.T) {
	needsFull(t)
	needsNamespaces(t)
	t.Parallel()
	registry, operator := payloadtest.Serve(t), newSmallOperator(t)
	image := operatorPayload(registry, "4.20.77",
		payloadtest.File{Name: "usr/bin/ingress-operator", Content: operator.script})
	run := pulling(t, "run", "--focus", routerReport, "--expect", "fixed", "--release-image",
		registry.Host()+"/release:latest")
	run.cmd.Env = append(run.cmd.Env, "AWS_SECRET_ACCESS_KEY=confidential", "REPRO_BASE_DOMAIN=confidential")
	operator.ranContainedAndIsRecorded(t, run.start(t), "4.20.77", image, registry.Host()+"/content")
}

// ranContainedAndIsRecorded is for a run of the routers' bug on a payload that has the operator in a repository.
func (o smallOperator) ranContainedAndIsRecorded(t *testing.T, run *process, version, payload, repository string) {
	g := NewWithT(t)
	// The stand-in has the bug, so only the payload's program can give this verdict.
	r := run.exits(t, report.ExitOK, "Fetching /usr/bin/ingress-operator").verdicts(t, verdict.NotReproduced)[0]
	g.Expect(r.Rehearsal).To(BeFalse())
	g.Expect(run.output()).To(
		MatchRegexp(`watched: +[\d.]+s in compressed time: timers.routersQuiet is 4s, not 5m; pods are dated 32s back`))
	g.Expect(run.published(t, filepath.Join(r.Evidence, "observation.json"))).To(ContainSubstring("router-default-"))
	g.Expect([]string{r.Release, r.ResolvedRelease, r.ReleaseImage}).To(Equal([]string{version, version, payload}))
	g.Expect(payload).To(HaveSuffix("@" + r.PayloadDigest))
	g.Expect(r.Command).To(ContainSubstring("--release-image " + payload))
	recorded := componentOf(r, "ingress-operator")
	g.Expect(recorded.Source).To(HavePrefix(repository + "@sha256:"))
	g.Expect(recorded.Digest).To(Equal(fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(o.script)))))

	notes := o.notes(t)
	g.Expect(notes.ReachedListener).To(BeFalse())
	g.Expect(notes.Args).To(ContainElement("--release-version=" + version))
	g.Expect(notes.Env).NotTo(ContainElement(ContainSubstring("confidential")))
}

// failures are programs that give no verdict, each with the reason after the component's name.
var failures = map[string]struct{ script, reason string }{
	"crash": {
		`echo "--password hunter2"; echo "panic: out of luck"; seq 40; echo last words; exit 2`,
		`ended \(exit status 2\).*panic: out of luck.*last words`,
	},
	"recovered panic": {
		`echo "Observed a panic: out of range"; echo carrying on; sleep 600`,
		`panicked: .*out of range`,
	},
	"silence": {`echo still thinking; sleep 600`, `to become ready.*still thinking`},
	"exit":    {`echo all done`, `ended \(exit status 0\).*all done`},
}

func (p *process) failedWith(t *testing.T, name, failure string) {
	t.Helper()
	g := NewWithT(t)
	r := p.exits(t, report.ExitInconclusive).verdicts(t, verdict.Inconclusive)[0]
	g.Expect(r.Reason).To(MatchRegexp(`(?s)the real %s %s`, name, failures[failure].reason))
	g.Expect(r).To(And(HaveField("Rehearsal", false), HaveField("Crashed", failure != "silence")))
	if failure == "crash" {
		g.Expect(filepath.Glob(filepath.Join(p.artifacts, r.Evidence, "logs", name+"-*.log"))).
			To(ConsistOf(WithTransform(readText(t), HavePrefix("--password REDACTED\npanic: out of luck\n1\n"))))
	}
}

func TestAComponentThatFailsGivesNoVerdict(t *testing.T) {
	t.Parallel()
	e := example(t)
	for name, failure := range failures {
		t.Run(name, func(t *testing.T) {
			run := e.start(t, append(e.running(t, failure.script), "--lab-component-start", "2s")...)
			run.failedWith(t, "widget-operator", name)
			NewWithT(t).Expect(run.results(t)).To(HaveEach(HaveField("Stage", verdict.Provision)))
		})
	}
}

// The run is outside the lab's namespace, so it also shows that the lab's ports are forwarded.
func TestAClustersComponentThatFailsGivesNoVerdict(t *testing.T) {
	needsNamespaces(t)
	t.Parallel()
	for name, failure := range failures {
		t.Run(name, func(t *testing.T) {
			if name != "crash" {
				needsFull(t)
			}
			labUp(t, "--component", "ingress-operator="+executable(t, "#!/bin/sh\n"+failure.script),
				"--lab-component-start", "4s").run(t, "--focus", routerReport).failedWith(t, "ingress-operator", name)
		})
	}
}

func TestNoIsolationLetsAComponentReachTheHost(t *testing.T) {
	needsFull(t)
	t.Parallel()
	operator := newSmallOperator(t)
	repro(t, "run", "--focus", routerReport, "--no-isolation", "--component",
		"ingress-operator="+executable(t, operator.script)).verdicts(t, verdict.NotReproduced)
	NewWithT(t).Expect(operator.notes(t).ReachedListener).To(BeTrue())
}

func TestAKeptLabAnswersOutsideItsNamespace(t *testing.T) {
	needsNamespaces(t)
	needsFull(t)
	t.Parallel()
	run := start(t, "run", "--focus", routerReport, "--keep", "--component",
		"ingress-operator="+executable(t, newSmallOperator(t).script))
	run.awaitOutput(t, "Press Ctrl-C")
	hub, err := kube.Connect(regexp.MustCompile(`export KUBECONFIG=(\S+)`).FindStringSubmatch(run.output())[1],
		ledger.Ledger{})
	must(t, err)
	must(t, hub.List(t.Context(), &corev1.NamespaceList{}))
}

func TestGinkgoContainsRealComponentsToo(t *testing.T) {
	needsNamespaces(t)
	needsFull(t)
	t.Parallel()
	for _, procs := range []string{"-procs=1", "-procs=2"} {
		operator := newSmallOperator(t)
		ginkgo(t, procs, "-focus", routerReport, "--", "--component", "ingress-operator="+
			executable(t, operator.script)).exits(t, report.ExitOK).verdicts(t, verdict.NotReproduced)
		NewWithT(t).Expect(operator.notes(t).ReachedListener).To(BeFalse())
	}
}

func TestBuildsThatCannotRunAreRefusedBeforeAnythingStarts(t *testing.T) {
	t.Parallel()
	registry, private := payloadtest.Serve(t), payloadtest.Serve(t)
	outside := filepath.Join(t.TempDir(), "outside")
	// It names the file by a path that climbs, and through a link to this machine's own.
	escaping := operatorPayload(registry, "4.20.1",
		payloadtest.File{Name: strings.Repeat("../", 20) + outside, Content: "escaped"},
		payloadtest.File{Name: "usr/bin/ingress-operator", Symlink: strings.Repeat("../", 20) + "bin/sh"})
	foreign := registry.PushImage("provider:s390x",
		registry.Image("s390x", payloadtest.Layer{{Name: "manager", Content: "#!/bin/sh"}}))
	secret := operatorPayload(private, "4.20.1")
	private.Password.Store(new("password"))
	for _, test := range []struct {
		args []string
		text string
	}{
		{[]string{"--component", "router=/bin/sh"}, "choose from agent-provider"},
		{[]string{"--component", "ingress-operator"}, "not of the form NAME=PATH"},
		{[]string{"--component", "ingress-operator=no/such/file"}, "neither a path that exists nor an image"},
		{[]string{"--component", "ingress-operator=/bin/sh", "--target", "live"}, "a live hub has none"},
		{[]string{"--component", "agent-provider=" + foreign}, "built for s390x"},
		{[]string{"--release-image", secret}, "set REGISTRY_AUTH_FILE"},
		{[]string{"--release-image", foreign}, "not a release payload"},
		{[]string{"--release-image", escaping, "--release", "4.21"}, "is 4.20.1"},
		{[]string{"--release-image", escaping}, "component ingress-operator of payload 4.20.1"},
	} {
		run := pulling(t, append([]string{"run", "--no-isolation", "--focus", routerReport}, test.args...)...).
			start(t).exits(t, report.ExitUsage, test.text)
		NewWithT(t).Expect(run.artifacts).NotTo(BeADirectory())
	}
	NewWithT(t).Expect(outside).NotTo(BeAnExistingFile())
}

func TestRealComponentsAreRefusedWhereNamespacesAreForbidden(t *testing.T) {
	needsLab(t)
	t.Parallel()
	// The limit is that of a new user namespace, not the machine's.
	forbid := []string{"unshare", "-Ur", "sh", "-c", `echo 0 >/proc/sys/user/max_user_namespaces && exec "$@"`, "sh"}
	if output, err := exec.Command(forbid[0], append(forbid[1:], "true")...).CombinedOutput(); err != nil {
		t.Skipf("cannot forbid namespaces here: %v %s", err, output)
	}
	run := command(t.TempDir(), "run", "--focus", routerReport, "--component", "ingress-operator=/bin/sh")
	run.cmd.Path, run.cmd.Args = exec.Command(forbid[0]).Path, append(forbid, run.cmd.Args...)
	run.start(t).exits(t, report.ExitUsage, "which this machine does not allow", "--no-isolation")
}

// killsItsLab is a component's script. Its parent is the lab of the run, whose folder is in the run's own TMPDIR.
const killsItsLab = "sleep 600 &\nkill -KILL $PPID"

func TestARunEndsWhenItsLabDies(t *testing.T) {
	t.Parallel()
	e := example(t)
	endsWithItsLab(t, e.plays(traceable(t, e.running(t, killsItsLab)...)))
}

func TestARunEndsWhenItsClustersLabDies(t *testing.T) {
	needsFull(t)
	needsNamespaces(t)
	t.Parallel()
	endsWithItsLab(t, traceable(t, "run", "--focus", routerReport, "--component",
		"ingress-operator="+executable(t, "#!/bin/sh\n"+killsItsLab)))
}

func endsWithItsLab(t *testing.T, run *process) {
	r := run.start(t).exits(t, report.ExitInconclusive).verdicts(t, verdict.Inconclusive)[0]
	NewWithT(t).Expect(r.Reason).To(HavePrefix("the lab's hub has died"))
	NewWithT(t).Expect(run.output()).NotTo(Or(ContainSubstring("left behind"), ContainSubstring("timed out")))
	NewWithT(t).Expect(run.survivors()).To(BeEmpty())
	NewWithT(t).Expect(filepath.Glob(filepath.Join(run.cmd.Dir, "repro-*"))).To(BeEmpty())
}

func TestAnAgentProviderThatExitsGivesNoVerdict(t *testing.T) {
	needsNamespaces(t)
	needsFull(t)
	t.Parallel()
	run := repro(t, "run", "--focus", "agent-shared-namespace machine-deleted", "--component",
		"agent-provider="+executable(t, "#!/bin/sh\necho \"$@\"; exit 1"))
	r := run.exits(t, report.ExitInconclusive).verdicts(t, verdict.Inconclusive)[0]
	NewWithT(t).Expect(r.Reason).
		To(MatchRegexp(`(?s)the real agent-provider ended.*--namespace repro-\S+ --agent-namespace repro-`))
	NewWithT(t).Expect(run.output()).NotTo(ContainSubstring("left behind"))
}
