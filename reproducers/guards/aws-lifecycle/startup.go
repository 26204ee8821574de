package awslifecycle

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// The start-up gates that other code refers to.
const (
	clusterCreated        = "cluster-created"
	validated             = "validated"
	controlPlaneCreated   = "control-plane-created"
	etcdAvailable         = "etcd-available"
	apiServerAvailable    = "api-server-available"
	controlPlaneAvailable = "control-plane-available"
	payloadGenerated      = "payload-generated"
	identityValid         = "aws-identity-valid"
	firstMachine          = "first-machine"
	ignitionReached       = "ignition-reached"
	machinesReady         = "machines-ready"
	firstNode             = "first-node"
	nodesHealthy          = "nodes-healthy"
	nodePoolReady         = "nodepool-ready"
	versionCompleted      = "version-completed"
	startupComplete       = "startup-complete"
)

// startupOrder gives chains in which each gate comes no later than the next. Gates of different chains have no order.
var startupOrder = [][]string{
	{controlPlaneCreated, etcdAvailable, apiServerAvailable, controlPlaneAvailable},
	// Machines wait for the identity check, which runs on a timer, and not for the payload.
	{firstMachine, ignitionReached, nodesHealthy, nodePoolReady},
	{payloadGenerated, ignitionReached},
	{apiServerAvailable, nodesHealthy},
	// A SingleReplica cluster can complete on one worker.
	{apiServerAvailable, firstNode, versionCompleted},
}

// Startup is the evidence of a cluster's start-up, gathered one collection cycle at a time.
type Startup struct {
	Stream release.Stream
	Gates  Gates
	// Components has three gates for each control-plane component, whose Stage is the component's name.
	Components Gates
	Operators  Gates

	waits waits
}

// Observe reads one cycle. Its snapshots hold this cluster's objects only, and hub.Now is when the queries began.
func (s *Startup) Observe(hub, guest *evidence.Snapshot) {
	when := cycle{began: hub.Now, stamp: hub.Now}
	v := newStartupView(s.Stream, hub, guest)
	var checklist []reading
	v.gates(func(stage, name string, r reading) {
		s.Gates.record(stage, name, r, when)
		checklist = append(checklist, r)
	})
	s.Gates.record("done", startupComplete, all(append(checklist, v.settled())...), when)
	v.eachComponent(func(name string, created, available, rolledOut reading) {
		s.Components.record(name, name+componentCreated, created, when)
		s.Components.record(name, name+componentAvailable, available, when)
		s.Components.record(name, name+componentRolledOut, rolledOut, when)
	})
	for _, operator := range v.operators.items {
		s.Operators.record("", operator.Name, converged(operator), when)
	}
	s.waits.observe(v)
}

// Complete reports whether one cycle found every gate passed at once.
func (s *Startup) Complete() bool { return s.Gates.Find(startupComplete).Passed() }

// Began is when the HostedCluster was created.
func (s *Startup) Began() time.Time { return s.Gates.Find(clusterCreated).At }

const (
	componentCreated   = " created"
	componentAvailable = " available"
	componentRolledOut = " rolled out"
)

type startupView struct {
	hasComponents bool
	hub           *evidence.Snapshot
	cluster       objects[clusterDetails]
	controlPlane  objects[controlPlaneDetails]
	pools         objects[versionDetails]
	components    objects[versionDetails]
	deployments   objects[deploymentDetails]
	machines      objects[noDetails]
	operators     objects[noDetails]
	guestVersion  objects[versionHistory]
	// version is what the cluster's release image holds, once the cluster has said.
	version string
}

func newStartupView(stream release.Stream, hub, guest *evidence.Snapshot) startupView {
	v := startupView{
		hasComponents: hasComponents(stream), hub: hub,
		cluster:      list[clusterDetails](hub, evidence.HostedClusters),
		controlPlane: list[controlPlaneDetails](hub, evidence.HostedControlPlanes),
		pools:        list[versionDetails](hub, evidence.NodePools),
		components:   list[versionDetails](hub, evidence.ControlPlaneComponents),
		deployments:  list[deploymentDetails](hub, evidence.Deployments),
		machines:     list[noDetails](hub, evidence.CAPIMachines),
		operators:    list[noDetails](guest, evidence.ClusterOperators),
		guestVersion: list[versionHistory](guest, evidence.ClusterVersions),
	}
	for _, cluster := range v.cluster.items {
		v.version = cluster.Status.Details.Version.Desired.Version
	}
	return v
}

func (v startupView) gates(gate func(stage, name string, r reading)) {
	cluster := func(read func(clusterDetails) reading) reading {
		return v.cluster.each(func(c object[clusterDetails]) reading { return read(c.Status.Details) })
	}
	operator, capi, provider := v.deployments.named("control-plane-operator"), v.deployments.named("cluster-api"),
		v.deployments.named("capi-provider")

	gate("P0", clusterCreated, v.cluster.created())
	gate("P0", validated,
		v.cluster.are("ValidConfiguration", "SupportedHostedCluster", "ValidReleaseImage", "ValidOIDCConfiguration"))
	gate("P1", controlPlaneCreated, v.controlPlane.created())
	gate("P1", "awscluster-created", list[noDetails](v.hub, evidence.AWSClusters).created())
	gate("P1", "capi-cluster-created", list[noDetails](v.hub, evidence.CAPIClusters).created())
	gate("P1", "operators-deployed", all(operator.created(), capi.created(), provider.created()))
	gate("P1", "operators-available", all(operator.are("Available"), capi.are("Available"), provider.are("Available")))
	gate("P2", "infrastructure-ready", v.controlPlane.are("InfrastructureReady"))
	gate("P3", etcdAvailable, v.controlPlane.are("EtcdAvailable"))
	if v.hasComponents {
		gate("P3", "feature-gates-generated",
			v.components.named("featuregate-generator").are("Available", "RolloutComplete"))
	}
	gate("P4", apiServerAvailable, v.controlPlane.are("KubeAPIServerAvailable"))
	gate("P4", "kubeconfig-published",
		cluster(func(c clusterDetails) reading { return holds(c.Kubeconfig != nil, "status.kubeconfig is not set") }))
	gate("P5a", controlPlaneAvailable, v.controlPlane.are("Available"))
	gate("P5a", "cluster-available", v.cluster.are("Available"))
	gate("P5b", "control-plane-rolled-out", v.rolledOut())
	gate("P6a", "nodepool-created", v.pools.created())
	gate("P6a", payloadGenerated, v.pools.are("ValidGeneratedPayload"))
	gate("P6b", identityValid, v.controlPlane.are("ValidAWSIdentityProvider"))
	gate("P6b", "security-group-created", all(v.controlPlane.are("AWSDefaultSecurityGroupCreated"), v.pools.are(
		"AWSSecurityGroupAvailable"), cluster(func(c clusterDetails) reading {
		return holds(c.Platform.AWS.DefaultWorkerSecurityGroupID != "", "the HostedCluster names no security group").
			untimed()
	})))
	gate("P6b", "machinedeployment-created", list[noDetails](v.hub, evidence.CAPIMachineDeployments).created())
	gate("P7", firstMachine, v.machines.first())
	gate("P7", ignitionReached, v.pools.are("ReachedIgnitionEndpoint"))
	// A NodePool's conditions fold only the Machines that have reported, so the Machines are read too.
	gate("P8", machinesReady, all(v.allMachinesExist(), v.machines.are("Ready"), v.pools.are("AllMachinesReady")))
	gate("P8", firstNode, v.machines.oneIs("NodeHealthy"))
	gate("P8", nodesHealthy, all(v.allMachinesExist(), v.machines.are("NodeHealthy"), v.pools.are("AllNodesHealthy")))
	gate("P8", nodePoolReady, v.pools.are("Ready"))
	// Early on, the few operators that exist may all have converged.
	gate("P9a", "operators-converged", all(v.operators.each(converged), v.guestVersion.are("Available").untimed()))
	gate("P9b", "guest-version-completed", v.guestVersion.each(func(c object[versionHistory]) reading {
		return all(c.is("Available"), c.has("Progressing",
			metav1.ConditionFalse), c.isNot("Failing"), c.Status.Details.completed("the ClusterVersion"))
	}))
	gate("P9b", versionCompleted, cluster(func(c clusterDetails) reading {
		completed := c.Version.completed("the HostedCluster's version")
		if completed.unmet == nil && c.Version.History[0].Version != v.version {
			return unmet("%s is completed, not %s", c.Version.History[0].Version, v.version)
		}
		return completed
	}))
}

func converged(operator object[noDetails]) reading {
	return all(operator.is("Available"), operator.has("Progressing", metav1.ConditionFalse),
		operator.has("Degraded", metav1.ConditionFalse))
}

func (v startupView) allMachinesExist() reading {
	var wanted int
	for _, pool := range v.pools.items {
		if pool.Spec.Replicas != nil {
			wanted += int(*pool.Spec.Replicas)
		}
	}
	if v.machines.err != nil {
		return reading{unmet: v.machines.err}
	}
	return holds(len(v.machines.items) >= wanted, "%d of %d Machines exist", len(v.machines.items), wanted).untimed()
}

// settled is what must also be true at the end, though it is no milestone.
func (v startupView) settled() reading {
	return all(v.cluster.each(func(c object[clusterDetails]) reading { return c.current("Available") }),
		v.pools.each(func(p object[versionDetails]) reading {
			return all(p.current("Ready"), p.isNot("UpdatingVersion"), p.isNot("UpdatingConfig"), v.atVersion(p))
		}))
}

func (v startupView) atVersion(o object[versionDetails]) reading {
	got := o.Status.Details.Version
	if v.cluster.err != nil {
		return reading{unmet: v.cluster.err}
	}
	return holds(got != "" && got == v.version, "%s %s is at version %q, not %q", o.Kind, o.Name, got, v.version).
		untimed()
}
