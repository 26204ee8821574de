package acceptance_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

const (
	present = diagnosis.Present
	atRisk  = diagnosis.AtRisk
	absent  = diagnosis.Absent
	unknown = diagnosis.Unknown
)

type situation struct {
	name, bug string
	world     *world
	text      string
	want      []diagnosis.Status
}

// situations has each bug and its near misses.
func situations(c string) []situation {
	is := func(name, bug string, w *world, text string, want ...diagnosis.Status) situation {
		return situation{name, bug, w, text, want}
	}
	routers := func(s ingressShape) *world { return newWorld(c).ingress(s) }
	site := func(s siteShape) *world { return newWorld(c).site(s) }
	both, own := [2]bool{true, true}, []string{"0", "0", "0", "0"}
	removing, rebooted := []string{"0", "0", "unbinding", "unbinding-pending-user-action"},
		[]string{"0", "0", "known-unbound", "known-unbound"}
	apart, quiet := []int{0, 1}, []string{}
	return append(ruleSituations(c), []situation{
		is("a stuck pool", autoscalerBug, stuckPool(c, poolShape{}), "DaemonSets take 52.1%", present),
		is("one zone, in bytes", autoscalerBug, stuckPool(c, poolShape{zones: 1, daemons: "3221225472"}),
			"DaemonSets take 50.0%", present),
		is("five zones, too full for the usual remedy", autoscalerBug,
			stuckPool(c, poolShape{zones: 5, daemons: "4.5G"}), "well above 0.70", present),
		is("just under the threshold", autoscalerBug, stuckPool(c, poolShape{daemons: "3071Mi"}), "", absent),
		is("a busy pool", autoscalerBug, stuckPool(c, poolShape{busy: true}), "its workloads need the nodes", atRisk),
		is("a busy pool with small DaemonSets", autoscalerBug, stuckPool(c, poolShape{busy: true, daemons: "2Gi"}), "",
			absent),
		is("a pool at its minimum", autoscalerBug, stuckPool(c, poolShape{atMinimum: true}), "at its minimum", atRisk),
		is("a pool that has just scaled up", autoscalerBug, stuckPool(c, poolShape{newest: 12 * time.Minute}),
			"just scaled up", atRisk),
		is("a Machine that is joining", autoscalerBug, stuckPool(c, poolShape{nodeless: 2 * time.Minute}),
			"just scaled up", atRisk),
		is("a Machine that failed long ago", autoscalerBug, stuckPool(c, poolShape{nodeless: day}),
			"hold 9 of its nodes", present),
		is("only a failed Machine above the minimum", autoscalerBug,
			stuckPool(c, poolShape{nodeless: day, atMinimum: true}), "have no node", atRisk),
		is("long delays", autoscalerBug, newWorld(c).autoscaler("scaleDown: {enabled: true, delayAfterAdd: 3h}").
			pool(poolShape{newest: 2 * time.Hour}), "just scaled up", atRisk),
		is("scale-down off", autoscalerBug, newWorld(c).autoscaler("scaleDown: {enabled: false}").pool(poolShape{}),
			"not turned on", absent),
		is("a raised threshold", autoscalerBug, newWorld(c).
			autoscaler(`scaleDown: {enabled: true, utilizationThreshold: "0.6"}`).pool(poolShape{}), "60%", absent),
		is("DaemonSets ignored", autoscalerBug, newWorld(c).
			autoscaler("scaleDown: {enabled: true}, ignoreDaemonsetsUtilization: true").pool(poolShape{}), "", absent),
		is("two pools", autoscalerBug, stuckPool(c, poolShape{}).pool(poolShape{name: "large", daemons: "1Gi"}),
			"pool large", present, absent),

		is("the router loop", routerBug, routers(ingressShape{}), "name 3 evicted routers", present),
		is("three routers", routerBug, routers(ingressShape{nodes: []int{0, 1, 1}}), "", present),
		is("a loop so long that its events are combined", routerBug, routers(ingressShape{
			victims: []string{"x"}, prefix: "(combined from similar events): ",
		}), "ten or more", present),
		is("one eviction reported twice", routerBug, routers(ingressShape{victims: []string{"x", "x"}}),
			"name 1 victims", atRisk),
		is("two victims in four events", routerBug, routers(ingressShape{victims: []string{"x", "x", "y", "y"}}), "",
			atRisk),
		is("a refused eviction", routerBug, routers(ingressShape{victims: []string{"x", "y", "0"}}), "name 2 victims",
			atRisk),
		is("old events", routerBug, routers(ingressShape{eventAge: 2 * time.Hour}), "name 0 victims", atRisk),
		is("routers that spread by luck", routerBug, routers(ingressShape{nodes: apart}), "nothing to keep them apart",
			atRisk),
		is("one router", routerBug, routers(ingressShape{nodes: []int{0}}), "one router", absent),
		is("HighlyAvailable after a loop", routerBug, routers(ingressShape{nodes: apart, topology: "HighlyAvailable"}),
			"", absent),
		is("routers on the host's network", routerBug,
			routers(ingressShape{nodes: apart, victims: quiet, template: "hostNetwork: true"}), "ports", absent),
		is("routers in two zones", routerBug, routers(ingressShape{nodes: apart, victims: quiet, zoned: true}), "zone",
			absent),

		is("adopted hosts", agentBug, site(siteShape{}), "was meant for "+c+"-east, and "+c+"-west took it", present,
			present),
		is("adopted despite their own pool's selector", agentBug, site(siteShape{selectors: [2]bool{true, false}}), "",
			present, present),
		is("an InfraEnv that is named after no cluster", agentBug, site(siteShape{infraEnv: "rack-7"}),
			"booted from InfraEnv rack-7", present, atRisk),
		is("a shared InfraEnv and a pool that has just grown", agentBug,
			site(siteShape{infraEnv: "rack-7", waiting: time.Minute}), "", atRisk, atRisk),
		is("hosts that stay in Removing", agentBug, site(siteShape{hosts: removing}), "Removing from cluster", present,
			atRisk),
		is("released hosts that no other pool can take", agentBug, site(siteShape{hosts: removing, selectors: both}),
			"not this bug", absent, absent),
		is("a lone cluster whose hosts await a reboot", agentBug, site(siteShape{hosts: removing, alone: true}),
			"wait to be booted into discovery", absent, absent),
		is("an InfraEnv for all, named after a cluster that has its hosts", agentBug,
			site(siteShape{}).set(evidence.NodePools, "spec: {replicas: 2}"), "none taken", atRisk, atRisk),
		is("hosts that were just released", agentBug, site(siteShape{hosts: removing, released: time.Minute}), "",
			atRisk, atRisk),
		is("stale labels", agentBug, site(siteShape{hosts: rebooted, staleLabels: true, alone: true}),
			"stale agentMachineRef", present, absent),
		is("no selectors, and no harm yet", agentBug, site(siteShape{hosts: own}), "has no agentLabelSelector", atRisk,
			atRisk),
		is("a selector on one of two pools", agentBug, site(siteShape{hosts: own, selectors: [2]bool{true, false}}),
			"-west has no agentLabelSelector", atRisk, atRisk),
		is("selectors on every pool", agentBug, site(siteShape{hosts: own, selectors: both}), "every pool selects",
			absent, absent),
		is("a namespace for each cluster", agentBug, site(siteShape{hosts: own, alone: true}), "no other cluster",
			absent, absent),

		is("a worker that never joins", workerLoopBug, newWorld(c).hosted(hostedShape{joining: 15 * time.Minute}),
			"Data plane: join", present),
		is("a young Machine with no Node", workerLoopBug, newWorld(c).hosted(hostedShape{joining: 4 * time.Minute}), "",
			absent),
		is("an old cluster whose availability is unknown", workerLoopBug,
			newWorld(c).hosted(hostedShape{available: "Unknown"}), "Available condition", unknown),
		is("an ordinary scale-down", workerLoopBug, newWorld(c).hosted(hostedShape{}).scaledDown(), "", absent),
		is("two hosted clusters", workerLoopBug, newWorld(c).hosted(hostedShape{name: "-a"}).
			hosted(hostedShape{name: "-b", joining: time.Hour}), "", present, absent),
	}...)
}

func TestDiagnoseTellsBugsFromNearMisses(t *testing.T) {
	for _, s := range situations("c") {
		t.Run(s.name, func(t *testing.T) {
			diagnose(t, s.world.mustGather(t, t.TempDir())).says(t, s.bug, s.text, s.want...)
			diagnose(t, s.world.looseFiles(t, t.TempDir())...).says(t, s.bug, s.text, s.want...)
		})
	}
}

func TestCompleteHealthyEvidenceIsAbsent(t *testing.T) {
	standalone := func() *world {
		return stuckPool("c", poolShape{daemons: "1Gi"}).
			ingress(ingressShape{nodes: []int{0, 1}, topology: "HighlyAvailable"})
	}
	for name, w := range map[string]*world{
		"a cluster without HyperShift's APIs": standalone().
			apiGroups("machine.openshift.io", "autoscaling.openshift.io"),
		"a hub": standalone().hosted(hostedShape{}),
	} {
		d := diagnose(t, w.mustGather(t, t.TempDir()))
		if len(d.Findings) != len(diagnosis.All()) ||
			slices.ContainsFunc(d.Findings, func(f diagnosis.Finding) bool { return f.Status != absent }) {
			t.Errorf("%s:\n%s", name, d.Text())
		}
	}
	// With the API there, no HostedCluster in a must-gather means only that nobody asked.
	diagnose(t, standalone().apiGroups("hypershift.openshift.io").mustGather(t, t.TempDir())).
		says(t, workerLoopBug, "for kind in hostedclusters", unknown)
}

func TestDamageMakesOnlyItsDependentsUnknown(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"empty":            func([]byte) []byte { return nil },
		"cut in half":      func(text []byte) []byte { return text[:len(text)/2] },
		"cut between pods": func(text []byte) []byte { return text[:strings.LastIndex(string(text), "\n- ")+1] },
		"zeroed":           func(text []byte) []byte { return make([]byte, len(text)) },
		"an error message": func([]byte) []byte { return []byte("Error from server (Forbidden): pods is forbidden\n") },
	} {
		t.Run(name, func(t *testing.T) {
			dir := stuckPool("c", poolShape{}).ingress(ingressShape{}).mustGather(t, t.TempDir())
			pods := filepath.Join(dir, "namespaces/openshift-dns/core/pods.yaml")
			text, err := os.ReadFile(pods)
			must(t, err)
			save(t, pods, damage(text))
			d := diagnose(t, dir).says(t, autoscalerBug, "oc get pods -A -o yaml > pods.yaml", unknown).
				says(t, routerBug, "", present)
			if len(d.PassedOver) != 1 || d.PassedOver[0].Path != pods {
				t.Errorf("passed over %v, want %s", d.PassedOver, pods)
			}
			// The command that the finding gives is enough.
			again := save(t, filepath.Join(t.TempDir(), "pods.yaml"),
				stuckPool("c", poolShape{}).list(t, evidence.Pods))
			diagnose(t, dir, again).says(t, autoscalerBug, "", present)
		})
	}
}

func TestDiagnoseExitStatus(t *testing.T) {
	t.Parallel()
	stuck, healthy := stuckPool("c", poolShape{}), stuckPool("c", poolShape{daemons: "1Gi"})
	piped := command(t.TempDir(), "diagnose", "-")
	piped.cmd.Stdin = strings.NewReader(string(stuck.list(t, stuck.kinds...)))
	piped.start(t).
		exits(t, report.ExitUnexpected, "autoscaler-scale-down: present", "utilizationThreshold", "standard input")
	repro(t, "diagnose", healthy.mustGather(t, t.TempDir())).exits(t, report.ExitOK, "autoscaler-scale-down: absent")
	repro(t, "diagnose", stuck.without(evidence.Nodes).mustGather(t, t.TempDir())).
		exits(t, report.ExitInconclusive, "oc get nodes")
	for text, args := range map[string][]string{
		"give a must-gather":      nil,
		"no such file":            {"nowhere"},
		"found no objects":        {t.TempDir()},
		"empty.yaml: it is empty": {writeFile(t, "empty.yaml", "")},
		"oc get -o yaml":          {writeFile(t, "nodes.txt", "NAME STATUS\nworker Ready\n")},
		"does not say of what":    {writeFile(t, "out.yaml", "apiVersion: v1\nitems: []\nkind: List\n")},
		"matches no bug":          {"--focus", "nothing", "."},
	} {
		repro(t, append([]string{"diagnose"}, args...)...).exits(t, report.ExitUsage, text)
	}
}
