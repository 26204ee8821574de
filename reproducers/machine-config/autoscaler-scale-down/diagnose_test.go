package autoscaler

import (
	"fmt"
	"testing"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

const (
	present, atRisk = diagnosis.Present, diagnosis.AtRisk
	absent, unknown = diagnosis.Absent, diagnosis.Unknown
)

func TestRoomIsSoughtWhereTheSchedulerWould(t *testing.T) {
	web := func(s scene, spec string) scene { return s.put(evidence.Pods, "shop/web", "spec: {%s}", spec) }
	base := func(fields string) scene { return overflow().put(evidence.Nodes, "/base", "%s", fields) }
	// beside puts a pod like shop/web on the fixed node.
	beside := func(key, memory, spec string) scene {
		return overflow().pod(key, "base", "ReplicaSet", memory).
			put(evidence.Pods, key, "metadata: {labels: {app: web}}, spec: {%s}", spec)
	}
	const (
		tainted = "spec: {taints: [{key: infra, effect: NoSchedule}]}"
		term    = "{requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: host, labelSelector: " +
			"{matchLabels: {app: web}}}]}"
		apart, near = "affinity: {podAntiAffinity: " + term + "}", "affinity: {podAffinity: " + term + "}"
		port        = "containers: [{ports: [{hostPort: 80}]}]"
		device      = "containers: [{resources: {requests: {example.com/fpga: 1}}}]"
		claim       = "volumes: [{persistentVolumeClaim: {claimName: data}}]"
		spread      = "topologySpreadConstraints: [{topologyKey: host, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, " +
			"labelSelector: {matchLabels: {app: web}}}]"
	)
	for name, s := range map[string]scene{
		"a node of no autoscaled set": overflow(),
		"a node of another set":       overflow().without(evidence.Nodes, "/base").set("other"),
		"a tolerated taint":           web(base(tainted), "tolerations: [{key: infra, operator: Exists}]"),
		"a taint that only prefers":   base("spec: {taints: [{key: infra, effect: PreferNoSchedule}]}"),
		"a node that it selects":      web(overflow(), "nodeSelector: {host: base}"),
		"a node full of expendables":  beside("shop/filler", "2Gi", "priority: -11"),
		"a node with its device":      web(base("status: {allocatable: {example.com/fpga: 1}}"), device),
		"a twin in another namespace": web(beside("bank/web", "1Mi", ""), apart),
		"a pod that it must be near":  web(beside("shop/twin", "1Mi", ""), near),
		"a free port":                 web(overflow(), port),
		"its volume's zone":           web(overflow().node("base", "a"), claim),
		"an even spread":              web(beside("shop/twin", "1Mi", ""), spread),
	} {
		expectation{name, s, present, "Node burst"}.check(t)
	}
	for name, s := range map[string]scene{
		"no other node":            overflow().without(evidence.Nodes, "/base"),
		"a full node":              beside("shop/big", "2Gi", ""),
		"room for only one of two": overflow().pod("shop/big", "burst", "ReplicaSet", "2Gi"),
		"no slot for a pod":        base("status: {allocatable: {pods: 1}}"),
		"a taint":                  base(tainted),
		"a cordon":                 base("spec: {unschedulable: true}"),
		"a node that is not ready": base(`status: {conditions: [{type: Ready, status: "False"}]}`),
		"a selector":               web(overflow(), "nodeSelector: {host: burst}"),
		"no device":                web(overflow(), device),
		"its own anti-affinity":    web(beside("shop/twin", "1Mi", ""), apart),
		"another's anti-affinity":  beside("shop/twin", "1Mi", apart),
		"nothing to be near":       web(overflow(), near).put(evidence.Pods, "shop/web", "metadata: {labels: null}"),
		"a port that is taken":     web(beside("shop/twin", "1Mi", port), port),
		"a volume of another zone": web(overflow(), claim),
		"a pod that has moved first": web(overflow().pod("shop/a", "burst", "Job", "1Mi"), port).
			put(evidence.Pods, "shop/a", "spec: {%s}", port),
		"an uneven spread": web(beside("shop/twin", "1Mi", ""), spread).node("third", "c").
			put(evidence.Nodes, "/third", tainted),
	} {
		expectation{name, s, atRisk, "no other node would take shop/web"}.check(t)
	}
}

func TestWhatMakesTheAutoscalerLeaveASetAlone(t *testing.T) {
	const burst, other = apis.MachineAPINamespace + "/burst", apis.MachineAPINamespace + "/other"
	paused := func(s scene, set string) scene {
		return s.put(evidence.MachineSets, set, `metadata: {annotations: {%s: ""}}`, pausedAnnotation)
	}
	grown := func(age time.Duration) scene {
		return overflow().set("other").put(evidence.Machines, other, "metadata: {creationTimestamp: %q}", ago(age))
	}
	unready := func(count, healthy int, age time.Duration) scene {
		s := overflow()
		for i := range count + healthy {
			if s.node(fmt.Sprint("node-", i), "c"); i < count {
				s.put(
					evidence.Nodes,
					fmt.Sprint("/node-", i),
					`metadata: {creationTimestamp: %q}, status: {conditions: [{type: Ready, status: Unknown}]}`,
					ago(age),
				)
			}
		}
		return s
	}
	limits := func(s scene, limits string) scene {
		return s.put(evidence.ClusterAutoscalers, "/default", "spec: {resourceLimits: {%s}}", limits)
	}
	gpus := func() scene {
		return overflow().put(evidence.Nodes, "/burst",
			"metadata: {labels: {%s: t4}}, status: {allocatable: {nvidia.com/gpu: 1}}", gpuLabel).
			put(evidence.Pods, "dns/burst", "spec: {containers: [{resources: {requests: {nvidia.com/gpu: 1}}}]}")
	}
	deployed := func(fields string) scene {
		return overflow().
			put(evidence.Deployments, apis.MachineAPINamespace+"/cluster-autoscaler-default", "%s", fields)
	}
	budgeted := func(s scene, namespace, app string, allowed int) scene {
		return s.put(disruptionBudgets, namespace+"/budget",
			"spec: {selector: {matchLabels: {app: %s}}}, status: {disruptionsAllowed: %d}", app, allowed)
	}
	system := func(age time.Duration) scene {
		return overflow().pod("kube-system/helper", "burst", "ReplicaSet", "1Mi").
			put(evidence.Pods, "kube-system/helper",
				"metadata: {creationTimestamp: %q, labels: {app: helper}}", ago(age))
	}
	on419 := func(s scene) scene {
		for key := range s[evidence.Nodes] {
			s.put(evidence.Nodes, key, "status: {nodeInfo: {kubeletVersion: v1.32.1}}")
		}
		return s
	}
	custom := func() scene { return overflow().pod("shop/web", "burst", "Database", "1Gi") }
	safe := func(s scene) scene {
		return s.put(evidence.Pods, "shop/web", `metadata: {annotations: {%s: "true"}}`, safeToEvictAnnotation)
	}
	for _, e := range []expectation{
		{"a paused set", paused(overflow(), burst), atRisk, pausedAnnotation},
		{"a paused set that nothing holds", paused(overflow(), burst).pod("dns/burst", "burst", "DaemonSet", "1Gi"),
			absent, ""},
		{"another set paused", paused(overflow().set("other"), other), present, ""},
		{"a set that is being deleted",
			overflow().put(evidence.MachineSets, burst, "metadata: {deletionTimestamp: %q}", ago(0)),
			atRisk, "leaving"},
		{"another set has just grown", grown(5 * time.Minute), atRisk, "another pool has just scaled up"},
		{"another set grew a while ago", grown(20 * time.Minute), present, ""},
		{"most nodes down", unready(4, 0, time.Hour), atRisk, "4 of 6 nodes not ready"},
		{"three nodes down", unready(3, 0, time.Hour), present, ""},
		{"a small share down", unready(4, 3, time.Hour), present, ""},
		{"nodes that are starting", unready(4, 0, time.Minute), present, ""},
		{"a floor of cores", limits(overflow(), "cores: {min: 3}"), atRisk, "minimum of cores"},
		{"a floor of memory", limits(overflow(), "memory: {min: 9}"), atRisk, "minimum of memory"},
		{"floors that one node meets", limits(overflow(), "cores: {min: 2}, memory: {min: 8}"), present, ""},
		{"a floor of GPUs", limits(gpus(), "gpus: [{type: t4, min: 1}]"), atRisk, "GPUs of type t4"},
		{"a floor of other GPUs", limits(gpus(), "gpus: [{type: a100, min: 1}]"), present, ""},
		{"an autoscaler that is down", deployed("status: {observedGeneration: 1}"), atRisk, "not running"},
		{"one scaled to zero", deployed("spec: {replicas: 0}"), atRisk, "not running"},
		{"one that runs", deployed("status: {observedGeneration: 1, availableReplicas: 1}"), present, ""},
		{"a spent budget", budgeted(safe(overflow()), "shop", "web", 0), atRisk, "allows no disruption"},
		{"a budget with room", budgeted(overflow(), "shop", "web", 1), present, ""},
		{"others' budgets", budgeted(budgeted(overflow(), "shop", "db", 0), "bank", "web", 0), present, ""},
		{"a custom controller", custom(), atRisk, "a Database"},
		{"one whose pod is safe to evict", safe(custom()), present, ""},
		{"a new system pod", system(time.Minute), atRisk, "system pod"},
		{"an old system pod", system(2 * time.Hour), present, ""},
		{"the same on 4.19", on419(system(2 * time.Hour)), atRisk, "system pod"},
		{"a system pod with a budget", budgeted(system(time.Minute), "kube-system", "helper", 1), present, ""},
	} {
		e.check(t)
	}
}

func TestWhatMakesTheAutoscalerLeaveANodePoolAlone(t *testing.T) {
	guest := overflow().set("second")
	machine := func(s scene, pool, name, fields string) scene {
		return s.put(evidence.CAPIMachines, "clusters-a/"+name, `metadata: {annotations: {%s: clusters/%s},
			ownerReferences: [{name: old, controller: true}]}, spec: {providerID: %s},
			status: {nodeRef: {name: %[3]s}}`,
			apis.NodePoolAnnotation, pool, name).put(evidence.CAPIMachines, "clusters-a/"+name, "%s", fields)
	}
	const pool = "spec: {clusterName: a, autoScaling: {min: 1, max: 5}}, status: {replicas: 2}"
	hub := func(cluster, fields string) scene {
		s := scene{}.put(evidence.HostedClusters, "clusters/a", "%s", cluster).
			put(evidence.NodePools, "clusters/burst", pool).put(evidence.NodePools, "clusters/burst", "%s", fields)
		return machine(machine(s, "burst", "burst", ""), "burst", "second", "")
	}
	until := func(value string) string { return fmt.Sprintf("spec: {pausedUntil: %q}", value) }
	annotated := func(name string) string {
		return `metadata: {annotations: {hypershift.openshift.io/` + name + `: ""}}`
	}
	for _, e := range []expectation{
		{"nothing", hub("", ""), present, ""},
		{"a paused pool", hub("", until("true")), atRisk, "NodePool that is paused"},
		{"a pause until later", hub("", until(ago(-time.Hour))), atRisk, "NodePool that is paused"},
		{"a pause that is over", hub(until("false"), until(ago(time.Hour))), present, ""},
		{"a paused cluster", hub(until("true"), ""), atRisk, "HostedCluster is paused"},
		{"no machine management", hub(annotated("disable-machine-management"), ""), absent, ""},
		{"a control plane's own annotation", hub(annotated("disable-cluster-autoscaler"), ""), present, ""},
		{"an update", machine(hub("", ""), "burst", "second",
			"metadata: {ownerReferences: [{name: new, controller: true}]}"), atRisk, "an update replaces"},
		{"the last node", hub("", "spec: {autoScaling: {min: 0}}, status: {replicas: 1}").
			without(evidence.CAPIMachines, "clusters-a/second"), atRisk, "last node"},
		{"another pool has just grown", machine(hub("", "").put(evidence.NodePools, "clusters/other", pool), "other",
			"new", fmt.Sprintf("metadata: {creationTimestamp: %q}", ago(0))), atRisk, "another pool"},
		{"an autoscaler that is down", hub("", "").put(evidence.Deployments, "clusters-a/cluster-autoscaler",
			"status: {observedGeneration: 1}"), atRisk, "not running"},
	} {
		e.check(t, guest)
	}
}

func TestNodesWithoutDaemonSets(t *testing.T) {
	bare := func(fields string) scene {
		return overflow().without(evidence.Pods, "dns/burst").put(evidence.Nodes, "/burst", "%s", fields)
	}
	const windows, managed = "labels: {kubernetes.io/os: windows}", "annotations: {k8s.ovn.org/node-subnets: a}"
	for _, e := range []expectation{
		{"Windows", bare("metadata: {" + windows + ", " + managed + "}"), absent, ""},
		{"an empty Windows node", bare("status: {nodeInfo: {operatingSystem: windows}}").
			without(evidence.Pods, "shop/web"), absent, ""},
		{"Windows with DaemonSets of its own", overflow().put(evidence.Nodes, "/burst", "metadata: {%s}", windows),
			present, ""},
		{"a node that the platform does not manage", bare(""), absent, ""},
		{"one that it does", bare("metadata: {" + managed + "}"), unknown, "DaemonSet pods"},
		{"a Linux node with no pod at all", bare("").without(evidence.Pods, "shop/web"), unknown, "DaemonSet pods"},
		{"pods among which no DaemonSet's is", bare("").without(evidence.Pods, "dns/base"), unknown, "DaemonSet pods"},
	} {
		e.check(t)
	}
}

func TestTheFixIsPromisedOnlyWhereItHelps(t *testing.T) {
	sized := func(memory string) scene {
		return overflow().put(evidence.Nodes, "/burst", "status: {capacity: {memory: %s}}", memory)
	}
	for _, e := range []expectation{
		{"the report's worker", sized("8Gi"), present, "is such a worker"},
		{"one that reserves little", sized("7Gi"), present, "an upgrade will not free it"},
		{"a larger one", sized("9Gi"), present, "an upgrade will not free it"},
	} {
		e.check(t)
	}
}
