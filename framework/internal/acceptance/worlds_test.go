package acceptance_test

import (
	"cmp"
	"fmt"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

const (
	autoscalerBug = "autoscaler-scale-down"
	routerBug     = "router-eviction"
	agentBug      = "agent-shared-namespace"
	workerLoopBug = "worker-loop"

	day = 24 * time.Hour
)

func (w *world) node(name string, age time.Duration, labels string) {
	w.add(evidence.Nodes, name, age, `metadata: {labels: {%s}}, status: {allocatable: {cpu: 1500m, memory: 6Gi},
		conditions: [{type: Ready, status: "True", lastHeartbeatTime: %q}]}`, labels, ago(0))
}

// poolShape's zero value has the bug.
type poolShape struct {
	name            string
	zones           int
	atMinimum, busy bool
	// newest is the age of each zone's last node.
	newest time.Duration
	// daemons is what they ask of a node's 6 GiB.
	daemons string
	// nodeless is the age of a further Machine in each zone that has no node.
	nodeless time.Duration
}

func (w *world) autoscaler(spec string) *world {
	w.add(evidence.ClusterAutoscalers, "default", day, "spec: {%s}", spec)
	return w
}

func (w *world) pool(p poolShape) *world {
	p.name = cmp.Or(p.name, "worker")
	minimum := map[bool]int{true: 3, false: 2}[p.atMinimum]
	for zone := range cmp.Or(p.zones, 3) {
		set := fmt.Sprintf("%s-%s-%d", w.name, p.name, zone)
		w.add(evidence.MachineSets, apis.MachineAPINamespace+"/"+set, day,
			`metadata: {labels: {%s: %q}, annotations: {%s: "%d", %s: "5"}}, spec: {replicas: %d}`,
			apis.MachinePoolLabel, p.name, apis.MinSizeAnnotation, minimum, apis.MaxSizeAnnotation,
			map[bool]int{true: 4, false: 3}[p.nodeless > 0])
		if p.nodeless > 0 {
			w.add(evidence.Machines, apis.MachineAPINamespace+"/"+set+"-nodeless", p.nodeless,
				"metadata: {ownerReferences: [{kind: MachineSet, name: %s, controller: true}]}", set)
		}
		for i, age := range []time.Duration{day, day, cmp.Or(p.newest, day)} {
			node := fmt.Sprintf("%s-%d", set, i)
			w.node(node, age, "")
			w.add(evidence.Machines, apis.MachineAPINamespace+"/"+node, age,
				"metadata: {ownerReferences: [{kind: MachineSet, name: %s, controller: true}]}, status: "+
					"{nodeRef: {name: %s}}", set, node)
			const pod = "metadata: {ownerReferences: [{kind: %s, name: owner, controller: true}]}, spec: {nodeName: " +
				"%s, containers: [{name: main, resources: {requests: {memory: %q}}}]}"
			w.add(evidence.Pods, "openshift-dns/dns-"+node, age, pod, "DaemonSet", node, cmp.Or(p.daemons, "3200Mi"))
			w.add(evidence.Pods, "shop/web-"+node, age, pod, "ReplicaSet", node,
				map[bool]string{true: "2Gi", false: "64Mi"}[p.busy])
		}
	}
	return w
}

func stuckPool(name string, shape poolShape) *world {
	return newWorld(name).autoscaler("scaleDown: {enabled: true}").pool(shape)
}

// ingressShape's zero value has the bug.
type ingressShape struct {
	// nodes has each router's, and victims the router that each event names.
	nodes    []int
	victims  []string
	eventAge time.Duration
	topology string
	// template is further fields of the routers' spec, and prefix starts each event's message.
	template, prefix string
	zoned            bool
}

func (w *world) ingress(s ingressShape) *world {
	if s.nodes == nil {
		s.nodes = []int{0, 0}
	}
	if s.victims == nil {
		s.victims = []string{"x", "y", "z"}
	}
	w.add(evidence.Infrastructures, "cluster", day,
		"status: {infrastructureName: %s, controlPlaneTopology: External, infrastructureTopology: %s}", w.name,
		cmp.Or(s.topology, "SingleReplica"))
	for i := range 2 {
		w.node(fmt.Sprint(w.name, "-vm-", i), day,
			map[bool]string{true: fmt.Sprint("topology.kubernetes.io/zone: zone-", i)}[s.zoned])
	}
	spec := "topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone}], " + s.template
	w.add(evidence.Deployments, apis.IngressNamespace+"/router-default", day,
		"spec: {replicas: %d, template: {spec: {%s}}}", len(s.nodes), spec)
	for i, node := range s.nodes {
		w.add(evidence.Pods, fmt.Sprintf("%s/%s-router-%d", apis.IngressNamespace, w.name, i), time.Minute,
			"metadata: {labels: {%s: default, %s: abc}}, spec: {nodeName: %s-vm-%d, %s}", apis.RouterLabel,
			apis.RouterHashLabel, w.name, node, spec)
	}
	w.add(evidence.Events, apis.IngressOperatorNamespace+"/admitted", day, "reason: Admitted")
	for i, victim := range s.victims {
		w.add(evidence.Events, fmt.Sprint(apis.IngressOperatorNamespace, "/ingress-operator.", i), day,
			`reason: MalscheduledPod, count: 2, lastTimestamp: %q, message: "%spod/a pod/b should be one per node, `+
				`but all were placed on node/n; evicting pod/%s-router-%s"`, ago(cmp.Or(s.eventAge, 5*time.Minute)),
			s.prefix, w.name, victim)
	}
	return w
}

// hostedShape's zero value is a healthy cluster on AWS.
type hostedShape struct {
	name string
	// joining is the age of a Machine that has no Node.
	joining time.Duration
	// available is that condition's status, and infrastructure the availability policy.
	available, infrastructure, platform string
}

func (w *world) hosted(s hostedShape) *world {
	name := w.name + cmp.Or(s.name, "-hosted")
	condition := func(kind string, ok bool, reason string) string {
		return fmt.Sprintf("{type: %s, status: %q, reason: %s, lastTransitionTime: %q}", kind,
			map[bool]string{true: "True", false: "False"}[ok], reason, ago(day))
	}
	health := condition("NodeHealthy", true, "AsExpected")
	if s.joining > 0 {
		health = condition("NodeHealthy", false, "NodeProvisioning")
	}
	w.add(evidence.HostedClusters, "clusters/"+name, day,
		"spec: {infraID: %s, infrastructureAvailabilityPolicy: %s, platform: {%s}}, status: {conditions: [{type: "+
			"Available, status: %q}, %s]}", name, cmp.Or(s.infrastructure, "HighlyAvailable"),
		cmp.Or(s.platform, "type: AWS, aws: {region: us-east-1}"), cmp.Or(s.available, "True"),
		condition("KubeAPIServerAvailable", true, "AsExpected"))
	w.add(evidence.NodePools, "clusters/"+name, day,
		"spec: {clusterName: %s, replicas: 1, platform: {type: AWS}}, status: {conditions: [%s]}", name,
		condition("ReachedIgnitionEndpoint", true, "AsExpected"))
	w.add(evidence.CAPIMachines, "clusters-"+name+"/"+name+"-0", cmp.Or(s.joining, day),
		"metadata: {annotations: {hypershift.openshift.io/nodePool: clusters/%s}}, spec: {providerID: "+
			"'aws:///us-east-1a/i-%[1]s'}, status: {conditions: [%s]}", name, health)
	w.add(evidence.Deployments, "clusters-"+name+"/machine-approver", day, "status: {availableReplicas: 1}")
	w.node(name+"-hub", day, "")
	return w.has(evidence.Pods, evidence.Events, evidence.Machines)
}

// scaledDown adds the events of a node that the autoscaler took away.
func (w *world) scaledDown() *world {
	for _, reason := range []string{"ScaleDown", "NodeNotSchedulable", "DeletingNode", "RemovingNode"} {
		w.add(evidence.Events, "default/gone."+reason, time.Minute,
			"reason: %s, involvedObject: {kind: Node, name: gone}", reason)
	}
	return w
}

// apiGroups adds the APIServices of a cluster that has the built-in groups and these.
func (w *world) apiGroups(groups ...string) *world {
	for _, group := range append(groups, "", "apps") {
		w.add(evidence.APIServices, "v1."+group, day, "spec: {group: %q}", group)
	}
	return w
}

// siteShape's zero value has the bug: of four hosts meant for the first cluster, the second took two.
type siteShape struct {
	// selectors says which clusters' pools have one.
	selectors [2]bool
	// hosts has each host's cluster, 0 or 1, or its state if it is in none.
	hosts []string
	// infraEnv defaults to the first cluster's name.
	infraEnv string
	// waiting is the age of the first cluster's unmet claims, and released that of a host's leaving.
	waiting, released  time.Duration
	staleLabels, alone bool
}

func (w *world) site(s siteShape) *world {
	if s.hosts == nil {
		s.hosts = []string{"0", "0", "1", "1"}
	}
	names := []string{w.name + "-east", w.name + "-west"}
	for i, name := range names {
		w.add(evidence.HostedClusters, "clusters/"+name, day,
			"spec: {infrastructureAvailabilityPolicy: HighlyAvailable, platform: {type: Agent, agent: "+
				"{agentNamespace: %s}}}", map[bool]string{true: "elsewhere", false: "hosts"}[s.alone && i == 1])
		selector := map[bool]string{
			true: fmt.Sprintf("agentLabelSelector: {matchLabels: {site: %s}}", name),
		}[s.selectors[i]]
		w.add(evidence.NodePools, "clusters/"+name, day,
			"spec: {clusterName: %s, replicas: %d, platform: {type: Agent, agent: {%s}}}", name, 4-2*i, selector)
	}
	w.node(w.name+"-hub", day, "")
	w.add(apis.AgentMachines, "clusters-"+names[1]+"/waiting", day, "")
	for i, in := range s.hosts {
		host, claim := fmt.Sprint(w.name, "-host-", i), fmt.Sprint("claim-", i)
		labels := fmt.Sprintf("site: %s, %s: %s", names[0], apis.InfraEnvLabel, cmp.Or(s.infraEnv, names[0]))
		if in != "0" {
			w.add(apis.AgentMachines, "clusters-"+names[0]+"/waiting-"+claim, cmp.Or(s.waiting, day), "")
		}
		if name, bound := map[string]string{"0": names[0], "1": names[1]}[in]; bound {
			w.add(apis.AgentMachines, "clusters-"+name+"/"+claim, day,
				"status: {agentRef: {namespace: hosts, name: %s}}", host)
			w.add(apis.Agents, "hosts/"+
				host, day, "metadata: {labels: {%s, %s: %s}}, spec: {clusterDeploymentName: {name: %s, namespace: "+
				"clusters-%[4]s}}, status: {debugInfo: {state: %s}}", labels, apis.ClaimLabel, claim, name, apis.Joined)
			continue
		}
		if s.staleLabels {
			labels += ", " + apis.ClaimLabel + ": deleted"
		}
		w.add(apis.Agents, "hosts/"+host, day,
			`metadata: {labels: {%s}}, status: {debugInfo: {state: %s}, conditions: [{type: Bound, status: "False", `+
				`lastTransitionTime: %q}]}`, labels, in, ago(cmp.Or(s.released, day)))
	}
	if s.alone {
		w.add(apis.Agents, "elsewhere/spare", day, "")
	}
	return w
}
