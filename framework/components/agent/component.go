// Package agent declares Cluster API's agent provider, and has the fixtures and helpers of its specs on a bare hub.
package agent

import (
	"context"
	"errors"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/internal/branches"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// Component runs on the hub, once for each hosted cluster. Alone, it finds its hosts in its own namespace.
var Component = component.Provide(component.Component{
	Name: "agent-provider", Repository: "github.com/openshift/cluster-api-provider-agent",
	Image: component.Image{Path: "manager"}, Branches: branches.PerStream("master", branches.AfterACM),
	ShipsWithMCE: true,
	// HyperShift gives it its rights, in Go code. The checkout's role is stale: it may not even update a Machine.
	Checkout: component.Checkout{
		Module: "github.com/openshift/cluster-api-provider-agent", CRDs: []string{"config/crd/bases/*.yaml"},
	},
	Guests: "agent", TalksToHub: true, StandIn: []string{"agent"},
	Command: func(ctx context.Context, site component.Site) (component.Command, error) {
		var hosted hyperv1.HostedCluster
		err := site.Get(ctx, site.Owner, &hosted)
		hosts := ptr.Deref(hosted.Spec.Platform.Agent, hyperv1.AgentPlatformSpec{}).AgentNamespace
		return commandFor(site, hosts), err
	},
	Alone: &component.Alone{
		Kinds: component.Kinds{Namespaced: append([]evidence.Kind{
			apis.Agents, apis.AgentClusterInstalls, evidence.ClusterDeployments, evidence.HostedControlPlanes,
		}, apis.ProviderCAPIKinds...)},
		Command: func(_ context.Context, site component.Site) (component.Command, error) {
			return commandFor(site, site.Namespace), nil
		},
	},
	Ready: func(ctx context.Context, site component.Site) error {
		var infra apis.AgentCluster
		key := client.ObjectKey{Namespace: site.Namespace, Name: site.Owner.Name}
		if err := site.Get(ctx, key, &infra); err != nil || infra.Status.Ready {
			return err
		}
		return errors.New("it has not accepted its AgentCluster")
	},
	// It takes no host for an AgentMachine that no Machine owns, and says so.
	Probe: component.RestoresStatus(`{apiVersion: capi-provider.agent-install.openshift.io/v1beta1, kind: AgentMachine,
		spec: {agentLabelSelector: {matchLabels: {ocp-repro.io/probe: no-host}}}}`),
})

func commandFor(site component.Site, hosts string) component.Command {
	return component.Command{Args: []string{
		"--namespace", site.Namespace, "--agent-namespace", hosts,
		"--metrics-bind-address=0", "--health-probe-bind-address=0",
	}}
}
