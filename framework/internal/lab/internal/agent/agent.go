// Package agent stands in for HyperShift's Agent platform: each hosted cluster gets a provider of its own.
package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/component"
	declared "github.com/ocp-repro/ocp-repro/framework/components/agent"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/agentprovider"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/assisted"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/capi"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/guest"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// The kinds that this platform needs on the hub.
var (
	Namespaced = slices.Concat(assisted.Namespaced, apis.ProviderCAPIKinds,
		[]evidence.Kind{apis.AgentMachines, apis.AgentClusters})
	ClusterScoped = assisted.ClusterScoped
)

// Guests is the kind of this platform's clusters.
var Guests = guest.Kind{Topology: "agent", Plane: plane.Options{APIOnly: true}}

// Inventory is the text of an inventory file for hosts in the lab's rack.
func Inventory(hosts int) string {
	lines := []string{"hosts:"}
	for i := range hosts {
		lines = append(lines, fmt.Sprintf(`  - {name: host-%d, mac: "52:54:00:1a:b0:%02x", `+
			`bmc: {address: "redfish-virtualmedia://bmc-%[1]d%[3]s/1", `+`username: lab, password: not-a-real-one}}`,
			i, i, assisted.Rack))
	}
	return strings.Join(lines, "\n") + "\n"
}

type platform struct{ mce release.Version }

// Install starts assisted-service on the hub.
func Install(ctx context.Context, fleet *guest.Fleet) (hypershift.Platform, error) {
	return platform{fleet.MCE}, assisted.Run(ctx, fleet, fleet.MCE)
}

func (platform) Watches() []evidence.Kind {
	return []evidence.Kind{apis.AgentMachines, apis.AgentClusters}
}

func (p platform) Reconcile(ctx context.Context, c *hypershift.Cluster) error {
	provider := agentprovider.Provider{
		Hub: c.Hub, Cluster: apis.Reference{Namespace: c.ControlPlaneNamespace(), Name: c.Name},
		AgentNamespace: ptr.Deref(c.Spec.Platform.Agent, hyperv1.AgentPlatformSpec{}).AgentNamespace,
	}
	err := c.StartGuest(ctx, guest.Options{
		Kind: Guests,
		Install: func(ctx context.Context, g *guest.Guest) error {
			provider.Guest = g.Plane
			g.Go(func(ctx context.Context) error { return runProvider(ctx, g, provider) })
			info := launcher.StandIns("assisted-service")
			info.Assumed = assisted.Assumed(p.mce)
			g.Info.Add(info)
			return nil
		},
	})
	if err != nil {
		return err
	}
	if ready, err := ensureInfrastructure(ctx, c); !ready {
		return errors.Join(err, c.SetCondition(ctx, hyperv1.HostedClusterAvailable, false,
			hyperv1.WaitingForAvailableReason, "Waiting for the agent provider"))
	}
	return c.MarkAvailable(ctx)
}

func runProvider(ctx context.Context, g *guest.Guest, provider agentprovider.Provider) error {
	err := g.Run(ctx, declared.Component, func(ctx context.Context, _ component.Command) error {
		return provider.Run(ctx)
	})
	if err == nil || ctx.Err() != nil {
		return nil
	}
	// No verdict stands after this, but the Machines still need someone to let them go.
	g.Info.Fail(err)
	return provider.Run(ctx)
}

// ensureInfrastructure gives the provider its cluster, and reports whether it has accepted it.
func ensureInfrastructure(ctx context.Context, c *hypershift.Cluster) (ready bool, err error) {
	infra := &apis.AgentCluster{ObjectMeta: c.Meta(c.Name)}
	if err := c.Hub.Get(ctx, client.ObjectKeyFromObject(infra), infra); client.IgnoreNotFound(err) != nil ||
		err == nil {
		return infra.Status.Ready, err
	}
	cluster := &apis.CAPICluster{ObjectMeta: c.Meta(c.Name)}
	err = c.Hub.Apply(ctx, cluster, func() {
		cluster.Spec = apis.CAPIClusterSpec{
			ControlPlaneRef:   apis.CAPIReferenceTo(evidence.HostedControlPlanes, c.ControlPlane()),
			InfrastructureRef: apis.CAPIReferenceTo(apis.AgentClusters, infra),
		}
	})
	if err != nil {
		return false, err
	}
	infra.OwnerReferences = plane.OwnedBy(cluster)
	infra.Spec.ControlPlaneEndpoint.Host, infra.Spec.ControlPlaneEndpoint.Port = "api."+c.Name+assisted.Rack, 6443
	return false, c.Hub.Create(ctx, infra)
}

func (platform) ReconcilePool(ctx context.Context, c *hypershift.Cluster, pool *hyperv1.NodePool) error {
	// Cluster API makes no Machine until the infrastructure is ready.
	if c.Status.Version == nil {
		return nil
	}
	selector := ptr.Deref(pool.Spec.Platform.Agent, hyperv1.AgentNodePoolPlatform{}).AgentLabelSelector
	return capi.Pool{
		Cluster:  c,
		NodePool: pool,
		Kind:     apis.AgentMachines,
		New: func(meta metav1.ObjectMeta) client.Object {
			return &apis.AgentMachine{ObjectMeta: meta, Spec: apis.AgentMachineSpec{AgentLabelSelector: selector}}
		},
	}.Reconcile(ctx)
}

// Delete removes the AgentCluster while its provider runs. It does not wait for one that has died.
func (platform) Delete(ctx context.Context, c *hypershift.Cluster) error {
	infra := &apis.AgentCluster{}
	if err := c.Hub.Get(ctx, client.ObjectKey{Namespace: c.ControlPlaneNamespace(), Name: c.Name}, infra); err != nil {
		return client.IgnoreNotFound(err)
	}
	if infra.DeletionTimestamp == nil {
		if err := c.Hub.Remove(ctx, infra); err != nil {
			return err
		}
		return plane.ErrPending
	}
	return c.Hub.Change(ctx, infra, func() { infra.Finalizers = nil })
}
