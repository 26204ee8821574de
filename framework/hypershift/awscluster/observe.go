package awscluster

import (
	"context"
	"errors"
	"slices"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// guestTimeout keeps a load balancer that drops packets from holding up a collection cycle.
const guestTimeout = 20 * time.Second

// Snapshot collects the HostedCluster, its NodePools, some kinds of its control plane's namespace, and more.
func (c *Cluster) Snapshot(
	ctx context.Context, controlPlane []evidence.Kind, more ...evidence.Query,
) *evidence.Snapshot {
	snapshot := c.Env.Hub.Collect(ctx, slices.Concat(
		evidence.In(c.order.Namespace, evidence.HostedClusters, evidence.NodePools),
		evidence.In(hypershift.ControlPlaneNamespace(c.HostedCluster()), controlPlane...), more)...)
	if status := statusIn(snapshot); status.Version != nil {
		if version, err := release.ParseVersion(status.Version.Desired.Version); err == nil {
			c.installed.Version, c.installed.Image = version, status.Version.Desired.Image
		}
	}
	return snapshot
}

// ControlPlaneNamespace selects that Namespace itself.
func (c *Cluster) ControlPlaneNamespace() evidence.Query {
	return evidence.Query{
		Kind:   evidence.Namespaces,
		Labels: corev1.LabelMetadataName + "=" + hypershift.ControlPlaneNamespace(c.HostedCluster()),
	}
}

// Surroundings selects what the control plane runs on, and nothing of the hub's other hosted clusters.
func Surroundings() []evidence.Query {
	return slices.Concat(evidence.In("", evidence.Nodes, evidence.Infrastructures), evidence.In(metav1.NamespaceDefault,
		evidence.Events), evidence.In(apis.MachineAPINamespace, evidence.Machines), evidence.In("hypershift",
		evidence.Deployments))
}

func statusIn(hub *evidence.Snapshot) hyperv1.HostedClusterStatus {
	if clusters, _ := evidence.List[hyperv1.HostedCluster](hub, evidence.HostedClusters); len(clusters) > 0 {
		return clusters[0].Status
	}
	return hyperv1.HostedClusterStatus{}
}

// GuestSnapshot collects kinds from the guest. They are unknown until the hub's snapshot shows a way to it.
func (c *Cluster) GuestSnapshot(
	ctx context.Context, hub *evidence.Snapshot, kinds ...evidence.Kind,
) *evidence.Snapshot {
	ctx, cancel := context.WithTimeout(ctx, guestTimeout)
	defer cancel()
	err := c.reachGuest(ctx, statusIn(hub))
	if err == nil {
		return c.guest.Collect(ctx, evidence.In("", kinds...)...)
	}
	unreached := evidence.NewSnapshot("guest", time.Now())
	for _, kind := range kinds {
		unreached.Fail(kind, err)
	}
	return unreached
}

func (c *Cluster) reachGuest(ctx context.Context, status hyperv1.HostedClusterStatus) error {
	if status.KubeConfig == nil ||
		!meta.IsStatusConditionTrue(status.Conditions, string(hyperv1.KubeAPIServerAvailable)) {
		return errors.New("the guest's API server is not available")
	}
	if c.guest == nil {
		guest, err := c.Env.Hub.Guest(ctx, "guest", ledger.Guest{
			Owner:            kube.RefTo(c.HostedCluster()),
			KubeconfigSecret: status.KubeConfig.Name,
			Disposable:       true,
		})
		if err != nil {
			return err
		}
		c.guest = guest
	}
	return nil
}

// Evidence implements topology.Topology.
func (c *Cluster) Evidence(ctx context.Context) []*evidence.Snapshot {
	hub := c.Snapshot(ctx, []evidence.Kind{
		evidence.HostedControlPlanes, evidence.ControlPlaneComponents, evidence.CAPIClusters, evidence.AWSClusters,
		evidence.CAPIMachineDeployments, evidence.CAPIMachines, evidence.Deployments, evidence.Pods, evidence.Services,
		evidence.Events,
	}, Surroundings()...)
	if c.reachGuest(ctx, statusIn(hub)) != nil {
		return []*evidence.Snapshot{hub}
	}
	return []*evidence.Snapshot{
		hub, c.GuestSnapshot(ctx, hub, evidence.ClusterVersions, evidence.ClusterOperators, evidence.Nodes),
	}
}
