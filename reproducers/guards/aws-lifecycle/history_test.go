package awslifecycle

import (
	"errors"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/awscluster"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

const (
	never       = 1 << 20
	pollSeconds = 10
	version     = "5.0.0-rc.7"
)

var zero = time.Date(2026, 10, 28, 21, 0, 0, 0, time.UTC)

func at(second int) time.Time { return zero.Add(time.Duration(second) * time.Second) }

type componentTimes struct{ created, available, rolledOut int }

// history says in which second everything happened to a cluster. Playing it gives the objects that polls would have
// seen.
type history struct {
	stream     release.Stream
	up, down   map[string]int // by gate
	components map[string]componentTimes
	operators  map[string]int
	// tamperUp and tamperDown change what a cycle sees.
	tamperUp   func(now int, hub, guest *scene)
	tamperDown func(now int, hub *scene, cloud []aws.Status)
}

// healthy has one gate every 30 seconds, in the order of the tables.
func healthy() history {
	h := history{
		stream: release.Stream{Major: 5},
		up:     map[string]int{},
		down:   map[string]int{},
		components: map[string]componentTimes{
			"kube-apiserver":        {100, 300, 300},
			"featuregate-generator": {100, 270, 270},
		},
		operators: map[string]int{"dns": 700, "monitoring": 750},
	}
	names := gateNames()
	split := slices.Index(names, startupComplete) + 1
	for i, name := range names[:split] {
		h.up[name] = 30 * i
	}
	for i, name := range slices.Insert(slices.DeleteFunc(names[split:],
		func(n string) bool { return n == instancesGone }), 1, instancesGone) {
		h.down[name] = 30 * i
	}
	return h
}

// scene is a snapshot being made, at one second.
type scene struct {
	*evidence.Snapshot
	now     int
	objects map[string]*prop
}

type prop struct {
	*unstructured.Unstructured
	now int
}

func newScene(now int, kinds ...evidence.Kind) *scene {
	s := &scene{evidence.NewSnapshot("", at(now)), now, map[string]*prop{}}
	for _, kind := range kinds {
		s.Add(kind)
	}
	return s
}

// put shows an object from its creation on.
func (s *scene) put(kind evidence.Kind, name string, created int) *prop {
	p := &prop{&unstructured.Unstructured{}, s.now}
	p.SetName(name)
	p.SetCreationTimestamp(metav1.NewTime(at(created)))
	if s.objects[kind.Kind+"/"+name] = p; created <= s.now {
		s.Add(kind, p.Unstructured)
	}
	return p
}

func (p *prop) set(from int, value any, path ...string) *prop {
	if from <= p.now {
		if err := unstructured.SetNestedField(p.Object, value, path...); err != nil {
			panic(err)
		}
	}
	return p
}

func (p *prop) condition(conditionType, status string, since int, message string) *prop {
	conditions, _, _ := unstructured.NestedSlice(p.Object, "status", "conditions")
	conditions = slices.DeleteFunc(conditions, func(c any) bool { return c.(map[string]any)["type"] == conditionType })
	return p.set(since, append(conditions, map[string]any{
		"type":               conditionType,
		"status":             status,
		"message":            message,
		"lastTransitionTime": at(since).Format(time.RFC3339),
	}), "status", "conditions")
}

func (p *prop) becomes(second int, conditionTypes ...string) *prop {
	for _, conditionType := range conditionTypes {
		p.condition(conditionType, "False", 0, "").condition(conditionType, "True", second, "")
	}
	return p
}

func (p *prop) completes(second int, path ...string) *prop {
	entry := func(state string) []any {
		return []any{
			map[string]any{"state": state, "version": version, "completionTime": at(second).Format(time.RFC3339)},
		}
	}
	history := slices.Concat(path, []string{"history"})
	return p.set(0, entry("Partial"), history...).set(second, entry("Completed"), history...)
}

var hubKinds = []evidence.Kind{
	evidence.HostedClusters, evidence.NodePools, evidence.HostedControlPlanes, evidence.ControlPlaneComponents,
	evidence.Deployments, evidence.Pods, evidence.AWSClusters, evidence.CAPIClusters, evidence.CAPIMachineDeployments,
	evidence.CAPIMachines, evidence.Namespaces,
}

func (h history) startupAt(now int) (hub, guest *scene) {
	up := h.up
	hub, guest = newScene(now, hubKinds...), newScene(now, evidence.ClusterOperators, evidence.ClusterVersions)
	hub.put(evidence.HostedClusters, "c", 0).
		becomes(up[validated], "ValidConfiguration", "SupportedHostedCluster", "ValidReleaseImage",
			"ValidOIDCConfiguration").
		becomes(up["cluster-available"], "Available").completes(up[versionCompleted], "status", "version").
		set(0, version, "status", "version", "desired", "version").
		set(up["kubeconfig-published"], "admin", "status", "kubeconfig", "name").
		set(up["security-group-created"], "sg-1", "status", "platform", "aws", "defaultWorkerSecurityGroupID")
	hub.put(evidence.HostedControlPlanes, "c", up[controlPlaneCreated]).
		becomes(up["infrastructure-ready"], "InfrastructureReady").
		becomes(up[etcdAvailable], "EtcdAvailable").
		becomes(up[apiServerAvailable], "KubeAPIServerAvailable").
		becomes(up[controlPlaneAvailable], "Available").
		becomes(up[identityValid], "ValidAWSIdentityProvider").
		becomes(up["security-group-created"], "AWSDefaultSecurityGroupCreated").
		completes(up["control-plane-rolled-out"], "status", "controlPlaneVersion")
	hub.put(evidence.AWSClusters, "c", up["awscluster-created"])
	hub.put(evidence.CAPIClusters, "c", up["capi-cluster-created"])
	hub.put(evidence.CAPIMachineDeployments, "c", up["machinedeployment-created"])
	deployment := func(name string, created, available int) {
		hub.put(evidence.Deployments, name, created).becomes(available, "Available").
			set(0, int64(1), "status", "replicas").set(0, int64(1), "status", "updatedReplicas")
	}
	for _, name := range []string{"control-plane-operator", "cluster-api", "capi-provider"} {
		deployment(name, up["operators-deployed"], up["operators-available"])
	}
	for name, times := range h.components {
		if !hasComponents(h.stream) {
			deployment(name, times.created, times.available)
			continue
		}
		hub.put(evidence.ControlPlaneComponents, name, times.created).becomes(times.available, "Available").
			becomes(times.rolledOut, "RolloutComplete").set(times.rolledOut, version, "status", "version")
	}
	hub.put(evidence.NodePools, "p", up["nodepool-created"]).
		set(0, int64(2), "spec", "replicas").
		set(up[nodePoolReady], version, "status", "version").
		becomes(up[payloadGenerated], "ValidGeneratedPayload").
		becomes(up["security-group-created"], "AWSSecurityGroupAvailable").
		becomes(up[ignitionReached], "ReachedIgnitionEndpoint").
		becomes(up[machinesReady], "AllMachinesReady").
		becomes(up[nodePoolReady], "Ready").
		becomes(min(up[firstMachine], up[nodesHealthy]), "AllNodesHealthy")
		// Through 4.22, a Machine that has not reported counts as healthy.
	for i, name := range []string{"m0", "m1"} {
		hub.put(evidence.CAPIMachines, name, up[firstMachine]+i).
			becomes(up[machinesReady], "Ready").
			becomes([]int{up[firstNode], max(up[firstNode], up[nodesHealthy])}[i], "NodeHealthy")
	}
	for name, second := range h.operators {
		guest.put(evidence.ClusterOperators, name, second-pollSeconds).becomes(second, "Available").
			condition("Progressing", "False", 0, "").condition("Degraded", "False", 0, "")
	}
	done := up["guest-version-completed"]
	guest.put(evidence.ClusterVersions, "version", 0).
		becomes(done, "Available").
		condition("Progressing", "False", done, "").
		completes(done, "status")
	if now < up[apiServerAvailable] {
		guest.Fail(evidence.ClusterOperators, errors.New("connection refused"))
	}
	return hub, guest
}

var recorded = []aws.Resource{
	{
		Kind: aws.EC2Instance,
	},
	{Kind: aws.Volume},
	{Kind: aws.ClassicLoadBalancer},
	{Kind: aws.LoadBalancer, ID: "api", ControlPlane: true},
	{
		Kind: aws.TargetGroup,
	},
	{Kind: aws.OIDCDocument},
	{Kind: aws.VPCEndpoint},
	{Kind: aws.HostedZone},
	{Kind: aws.NATGateway, ID: "nat-1"},
	{
		Kind: aws.InternetGateway,
	},
	{Kind: aws.ElasticIP},
	{Kind: aws.VPC},
	{Kind: aws.Role, ID: "c-node-pool"},
	{Kind: aws.InstanceProfile},
	{Kind: aws.OIDCProvider},
}

func (h history) teardownAt(now int) (*scene, []aws.Status) {
	hub := newScene(now, hubKinds...)
	for gate, kind := range map[string]evidence.Kind{
		machinesGone: evidence.CAPIMachines, "nodepool-gone": evidence.NodePools,
		controlPlaneGone:    evidence.HostedControlPlanes,
		"capi-cluster-gone": evidence.CAPIClusters, "pods-gone": evidence.Pods,
		"components-gone": evidence.ControlPlaneComponents,
		namespaceGone:     evidence.Namespaces, clusterGone: evidence.HostedClusters,
	} {
		if requested := h.down[deletionRequested]; now < h.down[gate] {
			hub.put(kind, "c", 0).set(requested, at(requested).Format(time.RFC3339), "metadata", "deletionTimestamp").
				set(0, []any{"operator", awscluster.CLIFinalizer}, "metadata", "finalizers").
				set(h.down["cluster-released"], []any{awscluster.CLIFinalizer}, "metadata", "finalizers")
		}
	}
	cloud := make([]aws.Status, len(recorded))
	for i, resource := range recorded {
		cloud[i] = aws.Status{Resource: resource, Presence: aws.Gone}
		if now < h.down[cloudGates[slices.IndexFunc(cloudGates, func(g cloudGate) bool {
			return g.covers(resource)
		})].name] {
			cloud[i].Presence = aws.Present
		}
	}
	return hub, cloud
}

// polls are ten seconds apart, and also fall on the seconds at which the history says that a poll saw something.
func polls(seen ...int) []int {
	seen = slices.DeleteFunc(seen, func(second int) bool { return second == never })
	all := slices.Clone(seen)
	for second := 0; second < 1200; second += pollSeconds {
		if !slices.ContainsFunc(seen, func(s int) bool { return s-pollSeconds < second && second < s }) {
			all = append(all, second)
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func (h history) play() Lifecycle {
	return Lifecycle{Startup: h.playStartup(), Teardown: h.playTeardown(), Poll: pollSeconds * time.Second}
}

func (h history) playStartup() Startup {
	s := Startup{Stream: h.stream}
	for _, now := range polls(h.up["kubeconfig-published"], h.up[startupComplete]) {
		hub, guest := h.startupAt(now)
		if h.tamperUp != nil {
			h.tamperUp(now, hub, guest)
		}
		if s.Observe(hub.Snapshot, guest.Snapshot); s.Complete() {
			break
		}
	}
	return s
}

func (h history) playTeardown() Teardown {
	t := Teardown{Stream: h.stream, Began: zero}
	for _, now := range polls(slices.Collect(maps.Values(h.down))...) {
		hub, cloud := h.teardownAt(now)
		if h.tamperDown != nil {
			h.tamperDown(now, hub, cloud)
		}
		t.Observe(hub.Snapshot, cloud, at(now))
		if t.Leaks.Statuses = cloud; t.Complete() && h.tamperDown == nil {
			break
		}
	}
	for i, status := range t.Leaks.Statuses {
		if status.Presence == aws.Present {
			t.Leaks.Statuses[i].Presence = aws.Leaked
		}
	}
	return t
}
