package awslifecycle

import (
	"fmt"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/awscluster"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// The teardown gates that other code refers to.
const (
	deletionRequested = "deletion-requested"
	instancesGone     = "instances-terminated"
	machinesGone      = "machines-gone"
	controlPlaneGone  = "control-plane-gone"
	namespaceGone     = "namespace-gone"
	natGone           = "nat-gateways-deleted"
	vpcGone           = "vpc-gone"
	clusterGone       = "cluster-gone"
	teardownComplete  = "teardown-complete"
)

var teardownOrder = [][]string{
	{machinesGone, controlPlaneGone, namespaceGone, vpcGone, clusterGone},
	{instancesGone, machinesGone},
	{natGone, vpcGone},
}

// cloudGate is passed when every recorded resource that it covers is gone.
type cloudGate struct {
	stage, name string
	covers      func(aws.Resource) bool
	// optional marks a gate that a healthy cluster may have nothing for.
	optional bool
}

func ofKind(kinds ...aws.Kind) func(aws.Resource) bool {
	return func(r aws.Resource) bool { return slices.Contains(kinds, r.Kind) }
}

func ofGuest(kinds ...aws.Kind) func(aws.Resource) bool {
	return func(r aws.Resource) bool { return ofKind(kinds...)(r) && !r.ControlPlane }
}

func ofControlPlane(kinds ...aws.Kind) func(aws.Resource) bool {
	return func(r aws.Resource) bool { return ofKind(kinds...)(r) && r.ControlPlane }
}

var loadBalancers = []aws.Kind{aws.LoadBalancer, aws.ClassicLoadBalancer}

var cloudGates = []cloudGate{
	{stage: "2", name: instancesGone, covers: ofKind(aws.EC2Instance)},
	{stage: "2", name: "volumes-gone", covers: ofGuest(aws.Volume)},
	{stage: "3", name: "guest-load-balancer-gone", covers: ofGuest(loadBalancers...)},
	{stage: "4", name: "control-plane-load-balancer-gone", covers: ofControlPlane(loadBalancers...)},
	{stage: "4", name: "target-groups-gone", covers: ofKind(aws.TargetGroup), optional: true},
	{stage: "4", name: "oidc-documents-gone", covers: ofKind(aws.OIDCDocument)},
	{stage: "7", name: "vpc-endpoints-gone", covers: ofKind(aws.VPCEndpoint)},
	{stage: "7", name: "private-zones-gone", covers: ofKind(aws.HostedZone)},
	{stage: "7", name: natGone, covers: ofKind(aws.NATGateway)},
	{stage: "7", name: "internet-gateway-gone", covers: ofKind(aws.InternetGateway)},
	{stage: "7", name: "elastic-ips-released", covers: ofKind(aws.ElasticIP)},
	{stage: "7", name: vpcGone, covers: ofKind(aws.VPC)},
	{stage: "7", name: "iam-roles-gone", covers: ofKind(aws.Role)},
	{stage: "7", name: "instance-profile-gone", covers: ofKind(aws.InstanceProfile)},
	{stage: "7", name: "oidc-provider-gone", covers: ofKind(aws.OIDCProvider)},
}

// Unwatchable says why an inventory could not prove a teardown, or is nil. Nothing passes on an empty list.
func Unwatchable(inventory aws.Inventory) error {
	if len(inventory.Gaps) > 0 {
		return aws.LeakReport{Gaps: inventory.Gaps}.Err()
	}
	for _, gate := range cloudGates {
		if !gate.optional && !slices.ContainsFunc(inventory.Resources, gate.covers) {
			return fmt.Errorf("the inventory has nothing for the gate %s", gate.name)
		}
	}
	return nil
}

// Teardown is the evidence of a cluster's teardown.
type Teardown struct {
	Stream release.Stream
	// Began is just before the destroy command, its STS refresh included. Returned is when that ended.
	Began, Returned time.Time
	// Failure is how the command failed, and Refused says that it was for its credentials.
	Failure string
	Refused bool
	Gates   Gates
	Leaks   aws.LeakReport

	natHeldGateway bool
}

// Observe reads one cycle, which began at hub.Now and ended at ended. Absence is dated by the end of the queries.
// The snapshot holds this cluster's objects only, and of Namespaces its control plane's.
func (t *Teardown) Observe(hub *evidence.Snapshot, cloud []aws.Status, ended time.Time) {
	when := cycle{began: hub.Now, stamp: ended}
	checklist := []reading{cloudGone(cloud, func(aws.Resource) bool { return true })}
	gate := func(stage, name string, r reading) {
		t.Gates.record(stage, name, r, when)
		checklist = append(checklist, r)
	}
	gone := func(kind evidence.Kind) reading { return list[noDetails](hub, kind).gone() }
	// A state on the way out is also behind a HostedCluster that has gone.
	clusterReached := func(read func(object[noDetails]) reading) reading {
		if clusters := list[noDetails](hub, evidence.HostedClusters); len(clusters.items) > 0 {
			return clusters.each(read)
		}
		return gone(evidence.HostedClusters)
	}

	gate("1", deletionRequested, clusterReached(func(c object[noDetails]) reading {
		if c.DeletionTimestamp == nil {
			return unmet("the HostedCluster has no deletion timestamp")
		}
		return since(c.DeletionTimestamp.Time)
	}))
	gate("2", machinesGone, gone(evidence.CAPIMachines))
	gate("2", "nodepool-gone", gone(evidence.NodePools))
	gate("3", controlPlaneGone, gone(evidence.HostedControlPlanes))
	gate("4", "capi-cluster-gone", all(gone(evidence.CAPIClusters), gone(evidence.AWSClusters)))
	// Each kind is asked for, because a namespace's conditions can call it empty while pods remain.
	gate("5", "pods-gone", gone(evidence.Pods))
	components := gone(evidence.Deployments)
	if hasComponents(t.Stream) {
		components = all(components, gone(evidence.ControlPlaneComponents))
	}
	gate("5", "components-gone", components)
	gate("5", namespaceGone, gone(evidence.Namespaces))
	gate("6", "cluster-released", clusterReached(func(c object[noDetails]) reading {
		others := slices.DeleteFunc(slices.Clone(c.Finalizers),
			func(f string) bool { return f == awscluster.CLIFinalizer })
		return holds(c.DeletionTimestamp != nil && len(others) == 0, "the HostedCluster is held by %v", others)
	}))
	for _, g := range cloudGates {
		if !g.optional || slices.ContainsFunc(cloud, func(s aws.Status) bool { return g.covers(s.Resource) }) {
			gate(g.stage, g.name, cloudGone(cloud, g.covers))
		}
	}
	gate("8", clusterGone, gone(evidence.HostedClusters))
	t.Gates.record("done", teardownComplete, all(checklist...), when)

	t.natHeldGateway = t.natHeldGateway ||
		slices.ContainsFunc(cloud, func(s aws.Status) bool {
			return s.Kind == aws.NATGateway && s.Detail == "deleting"
		}) &&
			slices.ContainsFunc(cloud, func(s aws.Status) bool {
				return s.Kind == aws.InternetGateway && s.Presence == aws.Present
			})
}

// Complete reports whether one cycle found everything gone.
func (t *Teardown) Complete() bool { return t.Gates.Find(teardownComplete).Passed() }

func cloudGone(cloud []aws.Status, covers func(aws.Resource) bool) reading {
	var parts []reading
	for _, status := range cloud {
		switch {
		case !covers(status.Resource):
		case status.Presence == aws.Unknown:
			parts = append(parts, reading{unmet: fmt.Errorf("%w: %s", errQueryFailed, status)})
		default:
			parts = append(parts, holds(status.Presence == aws.Gone, "%s", status))
		}
	}
	if len(parts) == 0 {
		return reading{unmet: fmt.Errorf("%w: no such resource was recorded", errQueryFailed)}
	}
	return all(parts...)
}

func (t *Teardown) explainWaits() [][]string {
	if !t.natHeldGateway {
		return nil
	}
	return [][]string{
		{"internet gateway", "Progress, not a leak: it answers DependencyViolation while the NAT gateway is deleting."},
	}
}
