package acceptance_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/onsi/gomega"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/agent"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/jsonfile"
	"github.com/ocp-repro/ocp-repro/reproducers/agent-provider/agent-shared-namespace"
)

const agentReport = "agent-shared-namespace report"

// withControls makes the program know two controls, which no user needs, as the bug agentControls.
const (
	withControls  = "ACCEPTANCE_CONTROLS"
	agentControls = "two-controls"
)

func init() {
	if os.Getenv(withControls) == "" {
		return
	}
	const record = `{name: ` + agentControls + `, title: control, topology: agent, reported: "4.18", ` +
		`decides: report, cases: [{name: report}, {name: one-selector}]}`
	spec.Describe([]byte(record), agent.New, spec.Cases[*agent.Site]{
		"report": agents.DeleteMachines,
		"one-selector": func(ctx context.Context, r *spec.Run, site *agent.Site) verdict.Finding {
			return agents.Compete(ctx, r, site, site.Own)
		},
	})
}

var racks atomic.Int32

// rackOf is the text of an inventory whose hosts no other test has. Only controllers under lab.invalid answer.
func rackOf(domain string) string {
	rack, text := racks.Add(1), "hosts:\n"
	for i := range agent.Workers {
		text += fmt.Sprintf(
			"  - {name: host-%d, mac: 52-54-00-AA-%02X-%02X, bmc: {address: 'redfish://rack%[2]d-%[1]d.%[4]s', "+
				"username: u, password: hunter2}}\n", i, rack, i, domain)
	}
	return text
}

func inventoryFlag(t *testing.T, text string) string {
	return "--agent-inventory=" + writeFile(t, "inventory.yaml", "%s", text)
}

func TestAgentBugReproduces(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	results := rehearsal(t, "agent-shared-namespace").exits(t, 0).
		verdicts(t, verdict.Reproduced, verdict.Skipped, verdict.NotReproduced)
	g.Expect([]string{results[0].Actual, results[2].Actual}).To(Equal([]string{"2 of 4 workers", "4 of 4 workers"}))
	g.Expect(regexp.MustCompile(`host-\d was meant for \S+-a, and \S+-b took it`).FindAllString(results[0].Reason, -1)).
		To(HaveLen(2))
	g.Expect(results[0].Reason).
		To(And(ContainSubstring("the provider's design"), ContainSubstring(`do not give "Removing from cluster"`)))
	g.Expect(results[0].HubOperators).To(ContainElement(verdict.Component{Name: "mce", Source: "hub", Version: "2.8"}))
	g.Expect(results[1].Reason).To(ContainSubstring("needs the real agent-provider"))
}

// checkAgentControls runs agentControls on an MCE that unbinds a host at once. A selector on one pool alone does not
// help, and a host is unbound only once its disk is written.
func checkAgentControls(t *testing.T, start func() *process) *process {
	run := start().wait()
	// An install takes seconds, so on a busy machine a host can join before its Machine's deletion has reached it.
	for tries := 1; tries < 3 && slices.Contains(stagesLeft(t, run), "Done"); tries++ {
		t.Log("a host joined too soon")
		run = start().wait()
	}
	run.exits(t, 1, "2 of 4 workers", "does not list this build as affected").
		verdicts(t, verdict.NotReproduced, verdict.Reproduced)
	NewWithT(t).Expect(stagesLeft(t, run)).To(HaveExactElements(apis.Rebooting, apis.Rebooting))
	return run
}

// stagesLeft gives the stage of its install at which each host left its cluster, in a run's first case.
func stagesLeft(t *testing.T, run *process) (stages []string) {
	path := filepath.Join(run.artifacts, run.results(t)[0].Evidence, "observation.json")
	seen, err := jsonfile.Read[agents.Observation](path)
	NewWithT(t).Expect(err).To(Succeed(), run.output())
	last := map[string]apis.AgentStatus{}
	for _, change := range seen.History.Agents {
		host, before := change.Object, last[change.Object.Name]
		if host.Status.DebugInfo.State.Removing() && !before.DebugInfo.State.Removing() {
			stages = append(stages, before.Progress.CurrentStage)
		}
		last[host.Name] = host.Status
	}
	return stages
}

func TestHostsThatNeverBootAreInconclusive(t *testing.T) {
	t.Parallel()
	h := sharedLab(t)
	run := h.run(t, "--focus", agentReport, "--timeouts-nodes", "3s", inventoryFlag(t, rackOf("unplugged.invalid")))
	run.inconclusive(t, verdict.Precondition, "0 of 4 are free; host-0: failed to get the power state")
	holdsNothingOf(t, h.Cluster, run.namespace(t))
}

func TestBadInventoryIsRefusedBeforeAnythingIsCreated(t *testing.T) {
	t.Parallel()
	h, good := sharedLab(t), rackOf("lab.invalid")
	macs := regexp.MustCompile(`mac: [^,]+`).FindAllString(good, -1)
	for cause, args := range map[string][]string{
		"duplicate MAC": {
			inventoryFlag(t,
				strings.Replace(good, macs[1], "mac: "+strings.ToLower(strings.ReplaceAll(macs[0][5:], "-", ":")), 1)),
		},
		"the BMC address is missing": {
			inventoryFlag(t, regexp.MustCompile(`address: '\S+-2\.\S+ `).ReplaceAllString(good, "")),
		},
		"--agent-wipe-hosts": {inventoryFlag(t, good), "--agent-wipe-hosts=false"},
	} {
		run := h.run(t, append(args, "--focus", "agent")...).exits(t, 2, cause)
		NewWithT(t).Expect(run.artifacts).NotTo(BeADirectory())
	}
}

func TestAgentRunRefusesANamespaceThatOthersUse(t *testing.T) {
	t.Parallel()
	h := sharedLab(t)
	args := []string{"--focus", agentReport, "--run-id", "occupied", inventoryFlag(t, rackOf("lab.invalid"))}
	name := regexp.MustCompile(`agentNamespace: (\S+)`).
		FindStringSubmatch(h.run(t, append(args, "--dry-run")...).exits(t, 0).output())[1]
	neighbour := &hyperv1.HostedCluster{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "neighbour"}}
	neighbour.Spec.Platform.Agent = &hyperv1.AgentPlatformSpec{AgentNamespace: name}
	must(t, h.Unrecorded.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}))
	must(t,
		h.Unrecorded.Create(t.Context(), &apis.Agent{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "precious"}}))
	must(t, h.Unrecorded.Create(t.Context(), neighbour))

	run := h.run(t, args...)
	run.inconclusive(t, verdict.Preflight, "already holds 1 Agents")
	run.inconclusive(t, verdict.Preflight, "HostedCluster default/neighbour takes its Agents from")
	must(t, h.Refresh(t.Context(), &apis.Agent{ObjectMeta: metav1.ObjectMeta{Namespace: name, Name: "precious"}}))
}

func TestHyperShiftBugsOnEveryRelease(t *testing.T) {
	needsFull(t)
	t.Parallel()
	for _, r := range repro(t, "run", "--focus", "router|agent", "--release", "4.18,4.19,4.20,4.21,4.22", "--procs",
		"2").exits(t, 0).results(t) {
		NewWithT(t).Expect(r.Verdict).To(Equal(map[string]verdict.Verdict{
			"report": verdict.Reproduced, "machine-deleted": verdict.Skipped, "workaround": verdict.NotReproduced,
		}[r.Case]))
	}
}
