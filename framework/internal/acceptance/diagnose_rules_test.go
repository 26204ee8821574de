package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

// set merges YAML into every object of a kind or, if namespaces are given, into theirs.
func (w *world) set(kind evidence.Kind, fields string, namespaces ...string) *world {
	var patch map[string]any
	utilruntime.Must(yaml.Unmarshal([]byte("{"+fields+"}"), &patch))
	for _, object := range w.objects[kind] {
		if namespaces == nil || slices.Contains(namespaces, object.GetNamespace()) {
			merge(object.Object, runtime.DeepCopyJSON(patch))
		}
	}
	return w
}

func merge(into, patch map[string]any) {
	for key, value := range patch {
		old, hadMap := into[key].(map[string]any)
		if more, isMap := value.(map[string]any); hadMap && isMap {
			merge(old, more)
		} else {
			into[key] = value
		}
	}
}

// ruleSituations has each rule of the autoscaler that can decide the finding, and the causes that look alike.
func ruleSituations(c string) []situation {
	is := func(name string, w *world, text string, want diagnosis.Status) situation {
		return situation{name, autoscalerBug, w, text, []diagnosis.Status{want}}
	}
	sized := func(daemons string) *world { return stuckPool(c, poolShape{daemons: daemons}) }
	stuck := func() *world { return sized("") }
	daemons := func(w *world, fields string) *world { return w.set(evidence.Pods, fields, "openshift-dns") }
	workloads := func(fields string) *world { return stuck().set(evidence.Pods, fields, "shop") }
	option := func(w *world, name, value string) *world {
		const annotation = "metadata: {annotations: {machine.openshift.io/autoscaling-options-%s: %q}}"
		return w.set(evidence.MachineSets, fmt.Sprintf(annotation, name, value))
	}
	on422 := func(w *world) *world { return w.set(evidence.Nodes, "status: {nodeInfo: {kubeletVersion: v1.35.2}}") }
	gpus := func(name string) *world {
		return stuck().set(evidence.Nodes, fmt.Sprintf(`status: {allocatable: {%s: "4"}}`, name))
	}
	const (
		twoGPUs = `spec: {containers: [{name: main, resources: {requests: {nvidia.com/gpu: "2"}}}]}`
		claim   = "spec: {resourceClaims: [{name: device}]}"
		scratch = "spec: {volumes: [{name: scratch, emptyDir: {}}]}"
		resized = "status: {containerStatuses: [{name: main, resources: {requests: {memory: 4Gi}}}]}"
		noHosts = `spec: {providerID: ""},
			status: {conditions: [{type: InfrastructureReady, status: "False", reason: NoSuitableAgents}]}`
	)
	return []situation{
		is("no scaleDown section", newWorld(c).autoscaler("").pool(poolShape{}), "", present),
		is("no ClusterAutoscaler", newWorld(c).has(evidence.ClusterAutoscalers).pool(poolShape{}), "not turned on",
			absent),
		is("a set's lower threshold", option(sized("2Gi"), "scaledownutilizationthreshold", "0.3"),
			"scaledownutilizationthreshold well above 0.33", present),
		is("a set's higher threshold", option(stuck(), "scaledownutilizationthreshold", "0.7"), "", absent),
		is("a set's unreadable threshold", option(stuck(), "scaledownutilizationthreshold", "high"), "", present),
		is("a set's long unneeded time", option(stuck(), "scaledownunneededtime", "48H"), "just scaled up", atRisk),
		is("a minimum over the maximum", stuck().set(evidence.MachineSets,
			"metadata: {annotations: {"+apis.MinSizeAnnotation+`: "9"}}`), "No MachineSet is autoscaled", absent),
		is("nodes with GPUs", gpus("nvidia.com/gpu"), "", absent),
		is("nodes whose GPU has no driver yet", stuck().
			set(evidence.Nodes, "metadata: {labels: {cluster-api/accelerator: t4}}"), "", absent),
		is("DaemonSets that take GPUs", daemons(gpus("nvidia.com/gpu"), twoGPUs), "scaledowngpuutilizationthreshold",
			present),
		is("a set's GPU threshold", option(daemons(gpus("nvidia.com/gpu"), twoGPUs), "scaledowngpuutilizationthreshold",
			"0.8"), "", absent),
		is("AMD's GPUs before 4.22", gpus("amd.com/gpu"), "", present),
		is("AMD's GPUs on 4.22", on422(gpus("amd.com/gpu")), "", absent),
		is("exactly at the threshold on 4.22", on422(sized("3Gi")), "", absent),
		is("dynamic devices before 4.22", workloads(claim), "", present),
		is("dynamic devices on 4.22", on422(workloads(claim)), "devices alone", absent),
		is("DaemonSets that claim devices", on422(daemons(stuck(), claim)), "its DaemonSets claim", unknown),
		is("exempt nodes", stuck().set(evidence.Nodes,
			`metadata: {annotations: {cluster-autoscaler.kubernetes.io/scale-down-disabled: "true"}}`),
			"scale-down-disabled", absent),
		is("nodes that are being removed", stuck().
			set(evidence.Nodes, "spec: {taints: [{key: ToBeDeletedByClusterAutoscaler}]}"), "leaving", atRisk),
		is("expendable DaemonSets", daemons(stuck(), "spec: {priority: -11}"), "", absent),
		is("a raised priority threshold", daemons(stuck(), "spec: {priority: 0}").
			set(evidence.ClusterAutoscalers, "spec: {podPriorityThreshold: 1}"), "", absent),
		is("DaemonSet pods that never finish ending",
			daemons(stuck(), fmt.Sprintf("metadata: {deletionTimestamp: %q}", ago(time.Hour))), "", absent),
		is("pods that call themselves a DaemonSet's", sized("3Gi").set(evidence.Pods,
			`metadata: {annotations: {cluster-autoscaler.kubernetes.io/daemonset-pod: "true"}}`), "take 51.0%",
			present),
		is("DaemonSet pods that are being resized", on422(daemons(sized("1Gi"), resized)), "take 66.7%", present),
		is("pods that may not be evicted", workloads(
			`metadata: {annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}}`), "may not be evicted",
			atRisk),
		is("pods with local storage", workloads(scratch), "may not be evicted", atRisk),
		is("local storage that may go", workloads(scratch).
			set(evidence.ClusterAutoscalers, "spec: {skipNodesWithLocalStorage: false}"), "", present),
		{"an agent pool with no host to take", workerLoopBug,
			newWorld(c).hosted(hostedShape{joining: time.Hour, platform: "type: Agent"}).
				set(evidence.CAPIMachines, noHosts),
			"no free host", []diagnosis.Status{present}},
	}
}

func TestEqualNodeNamesShowNothing(t *testing.T) {
	for _, name := range []string{"ip-xxx-xxx-xxx-xxx.ec2.internal", "redacted"} {
		blur := func(w *world) []string {
			return w.set(evidence.Nodes, "metadata: {name: "+name+"}").set(evidence.Pods, "spec: {nodeName: "+name+"}").
				set(evidence.Machines, "status: {nodeRef: {name: "+name+"}}").looseFiles(t, t.TempDir())
		}
		routers := func(s ingressShape) []string { return blur(newWorld("c").ingress(s)) }
		diagnose(t, routers(ingressShape{nodes: []int{0, 1}})...).says(t, routerBug, "names equal", unknown)
		diagnose(t, routers(ingressShape{nodes: []int{0, 1}, template: "hostNetwork: true"})...).
			says(t, routerBug, "", absent)
		diagnose(t, blur(stuckPool("c", poolShape{daemons: "1Gi"}))...).says(t, autoscalerBug, "obfuscation", unknown)
	}
}

func TestAHostedPoolIsJudgedWithItsGuest(t *testing.T) {
	sides := func(daemons, autoscaling string) (hub, guest string) {
		g := stuckPool("guest", poolShape{zones: 1, daemons: daemons})
		h := newWorld("hub").hosted(hostedShape{}).
			set(evidence.HostedClusters, "spec: {autoscaling: {"+autoscaling+"}}").
			set(evidence.NodePools, "spec: {replicas: null, autoScaling: {min: 1, max: 5}}, status: {replicas: 3}")
		h.add(evidence.MachineSets, apis.MachineAPINamespace+"/own", day, "")
		h.objects[evidence.CAPIMachines] = nil
		for _, node := range g.set(evidence.Nodes,
			"metadata: {labels: {hypershift.openshift.io/nodePool: hub-hosted}}").objects[evidence.Nodes] {
			node.Object["spec"] = map[string]any{"providerID": "aws:///" + node.GetName()}
			h.add(evidence.CAPIMachines, "clusters-hub-hosted/"+node.GetName(), day,
				`metadata: {annotations: {%s: clusters/hub-hosted}},
				spec: {providerID: "aws:///%s"},
				status: {nodeRef: {name: %[2]s}, conditions: [{type: NodeHealthy, status: "True"}]}`,
				apis.NodePoolAnnotation, node.GetName())
		}
		return h.mustGather(t, t.TempDir()), writeFile(t, "guest.yaml", "%s", g.list(t, evidence.Nodes, evidence.Pods))
	}
	hub, guest := sides("", "")
	d := diagnose(t, hub).says(t, autoscalerBug, "GUEST-KUBECONFIG", unknown, absent)
	if d.ExitStatus() != report.ExitInconclusive {
		t.Errorf("a pool above its minimum that nobody saw exits %d", d.ExitStatus())
	}
	diagnose(t, guest).says(t, autoscalerBug, "only its hub", unknown)
	diagnose(t, hub, guest).says(t, autoscalerBug, "utilizationThresholdPercent", present, absent)
	for daemons, autoscaling := range map[string]string{
		"1Gi": "", "4Gi": "scaling: ScaleUpOnly",
		"3500Mi": "scaling: ScaleUpAndScaleDown, scaleDown: {utilizationThresholdPercent: 60}",
	} {
		hub, guest := sides(daemons, autoscaling)
		diagnose(t, hub, guest).says(t, autoscalerBug, "NodePool clusters/hub-hosted", absent, absent)
	}
}

func TestAFindingNamesTheFix(t *testing.T) {
	rebooted := []string{"0", "0", "known-unbound", "known-unbound"}
	for text, w := range map[string]*world{
		"- 4.21, in builds from 2026-03-15: machine-config-operator 11e313d75": stuckPool("c", poolShape{}),
		"fix:      No fix is on record.":                                       newWorld("c").site(siteShape{}),
		"- MCE 2.9: not reproduced on release-ocm-2.14": newWorld("c").
			site(siteShape{hosts: rebooted, staleLabels: true, alone: true}),
	} {
		if got := w.gathered(t).diagnose(t).Text(); !strings.Contains(got, text) {
			t.Errorf("want %q in:\n%s", text, got)
		}
	}
}

func TestReportedInputsGiveTheirAnswers(t *testing.T) {
	for _, set := range []string{"diagnose", "diagnose-more"} {
		t.Run(set, func(t *testing.T) { giveTheirAnswers(t, contractData(t, set)) })
	}
}

func giveTheirAnswers(t *testing.T, dir string) {
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	must(t, err)
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")
	for _, row := range rows {
		columns := strings.Split(row, "\t")
		input, bug, right := columns[0], columns[1], strings.Split(columns[2], ",")
		t.Run(input, func(t *testing.T) {
			d := diagnose(t, filepath.Join(dir, input))
			first := slices.IndexFunc(d.Findings, func(f diagnosis.Finding) bool { return f.Bug == bug })
			if !slices.Contains(right, string(d.Findings[first].Status)) || d.PassedOver != nil {
				t.Errorf("want %s to be %v. %s\n%s%v", bug, right, columns[3], d.Text(), d.PassedOver)
			}
		})
	}
}
