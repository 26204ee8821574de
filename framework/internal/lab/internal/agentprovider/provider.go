// Package agentprovider stands in for one hosted cluster's agent provider, as its documentation describes it:
// an AgentMachine takes the first free Agent that its selector allows, and gives it back when its Machine is deleted.
package agentprovider

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
)

const (
	hook      = apis.PreTerminateHookPrefix + "/agentmachine"
	finalizer = "agentmachine.agent-install.openshift.io/deprovision"
)

// Provider serves one cluster.
type Provider struct {
	Hub, Guest *plane.Plane
	// Cluster is the HostedCluster's name, in its control plane's namespace.
	Cluster        apis.Reference
	AgentNamespace string
}

// Run serves until ctx ends.
func (p Provider) Run(ctx context.Context) error {
	return p.Hub.Serve(ctx, "agent provider", p.pass, apis.AgentClusters, apis.AgentMachines, apis.Agents,
		evidence.CAPIMachines)
}

func (p Provider) pass(ctx context.Context) error {
	var cluster apis.AgentCluster
	err := p.Hub.Get(ctx, client.ObjectKey{Namespace: p.Cluster.Namespace, Name: p.Cluster.Name}, &cluster)
	if err != nil {
		return client.IgnoreNotFound(err)
	}
	var claims apis.List[apis.AgentMachine]
	var machines apis.List[apis.CAPIMachine]
	var agents apis.List[apis.Agent]
	own := client.InNamespace(p.Cluster.Namespace)
	ready := func() { cluster.Status = apis.AgentClusterStatus{Ready: true, ClusterDeployment: p.Cluster} }
	err = errors.Join(p.Hub.ChangeStatus(ctx, &cluster, ready), p.Hub.List(ctx, &claims, own),
		p.Hub.List(ctx, &machines, own), p.Hub.List(ctx, &agents, client.InNamespace(p.AgentNamespace)))
	if err != nil {
		return err
	}
	return plane.Each(ctx, claims.Items, func(ctx context.Context, claim *apis.AgentMachine) error {
		i := slices.IndexFunc(machines.Items, func(m apis.CAPIMachine) bool { return metav1.IsControlledBy(claim, &m) })
		if metav1.GetControllerOf(claim) == nil && claim.DeletionTimestamp == nil {
			return p.findNone(ctx, claim)
		} else if i < 0 {
			return p.Hub.RemoveFinalizer(ctx, claim, finalizer)
		}
		if machine := &machines.Items[i]; machine.DeletionTimestamp != nil {
			return p.release(ctx, claim, machine, agents.Items)
		}
		return p.provision(ctx, claim, &machines.Items[i], agents.Items)
	})
}

// held returns the Agent that a claim has, or nil. The label is written first, so it counts too.
func held(claim *apis.AgentMachine, agents []apis.Agent) *apis.Agent {
	for i, agent := range agents {
		ref := claim.Status.AgentRef
		if ref != nil && ref.Name == agent.Name || ref == nil && agent.Labels[apis.ClaimLabel] == claim.Name {
			return &agents[i]
		}
	}
	return nil
}

func (p Provider) provision(
	ctx context.Context, claim *apis.AgentMachine, machine *apis.CAPIMachine, agents []apis.Agent,
) (err error) {
	if claim.Status.Ready {
		return nil
	}
	if err := p.Hub.Change(ctx, machine,
		func() { metav1.SetMetaDataAnnotation(&machine.ObjectMeta, hook, "") }); err != nil {
		return err
	}
	if err := p.Hub.AddFinalizer(ctx, claim, finalizer); err != nil {
		return err
	}
	agent := held(claim, agents)
	if agent == nil {
		if agent, err = p.take(ctx, claim, agents); err != nil {
			return err
		}
	}
	if agent == nil {
		return p.findNone(ctx, claim)
	}
	if err := p.Hub.Change(ctx, claim, func() { claim.Spec.ProviderID = "agent://" + agent.Name }); err != nil {
		return err
	}
	installed := agent.Status.Conditions.True("Installed")
	if installed {
		node := &corev1.Node{}
		if err := p.Guest.Get(ctx, client.ObjectKey{Name: apis.Hostname(*agent)}, node); err != nil {
			return err
		}
		if err := p.Guest.Change(ctx, node, func() { node.Spec.ProviderID = claim.Spec.ProviderID }); err != nil {
			return err
		}
	}
	return p.Hub.ChangeStatus(ctx, claim, func() {
		claim.Status.AgentRef, claim.Status.Ready = &apis.Reference{
			Namespace: agent.Namespace,
			Name:      agent.Name,
		}, installed
		claim.Status.Conditions.Set(apis.AgentReserved, true, "", "")
	})
}

func (p Provider) findNone(ctx context.Context, claim *apis.AgentMachine) error {
	return p.Hub.ChangeStatus(ctx, claim, func() {
		claim.Status.Conditions.Set(apis.AgentReserved, false, "NoSuitableAgents", "")
	})
}

func (p Provider) take(ctx context.Context, claim *apis.AgentMachine, agents []apis.Agent) (*apis.Agent, error) {
	selector, err := metav1.LabelSelectorAsSelector(new(ptr.Deref(claim.Spec.AgentLabelSelector,
		metav1.LabelSelector{})))
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(agents,
		func(a apis.Agent) bool { return apis.Claimable(a) && selector.Matches(labels.Set(a.Labels)) })
	if i < 0 {
		return nil, nil
	}
	agent := &agents[i]
	return agent, p.Hub.Change(ctx, agent, func() {
		metav1.SetMetaDataLabel(&agent.ObjectMeta, apis.ClaimLabel, claim.Name)
		metav1.SetMetaDataAnnotation(&agent.ObjectMeta, apis.ClaimNamespaceAnnotation, claim.Namespace)
		agent.Spec.ClusterDeploymentName = new(p.Cluster)
	})
}

// release unbinds the Agent, and lets the Machine go once the host has left its cluster.
func (p Provider) release(
	ctx context.Context, claim *apis.AgentMachine, machine *apis.CAPIMachine, agents []apis.Agent,
) error {
	if machine.Status.Conditions.Get(apis.PreTerminateHookCondition).Type == "" {
		return nil // Cluster API has not come to the hook yet.
	}
	if agent := held(claim, agents); agent != nil && agent.Labels[apis.ClaimLabel] == claim.Name {
		return p.Hub.Change(ctx, agent, func() {
			delete(agent.Labels, apis.ClaimLabel)
			delete(agent.Annotations, apis.ClaimNamespaceAnnotation)
			agent.Spec.ClusterDeploymentName = nil
		})
	} else if agent != nil && agent.Status.Conditions.True("Bound") && agent.Spec.ClusterDeploymentName == nil {
		return nil
	}
	if err := p.Hub.Change(ctx, machine, func() { delete(machine.Annotations, hook) }); err != nil {
		return err
	}
	return p.Hub.RemoveFinalizer(ctx, claim, finalizer)
}
