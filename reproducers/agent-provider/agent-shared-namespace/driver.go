package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/agent"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// driver scales the pools and keeps what it sees.
type driver struct {
	site     *agent.Site
	timeouts config.Timeouts
	patience time.Duration
	signs    func() liveness.Signs

	start       time.Time
	watches     []func(*History) error
	interrupted map[string]string
}

func (d *driver) fleet(ctx context.Context) (Fleet, error) {
	queries := evidence.In(d.site.Env.Name, evidence.HostedClusters, evidence.NodePools, apis.Agents)
	for _, cluster := range d.site.Clusters() {
		queries = append(queries, evidence.In(hypershift.ControlPlaneNamespace(cluster.Hosted), apis.AgentMachines)...)
	}
	return ReadFleet(d.site.Env.Hub.Collect(ctx, queries...))
}

func (d *driver) scale(ctx context.Context, cluster *hypershift.Cluster, replicas int32) error {
	return d.site.Env.Hub.Patch(ctx, cluster.Pool, func() { cluster.Pool.Spec.Replicas = &replicas })
}

// reset undoes whatever an earlier case did, and sets the selectors.
func (d *driver) reset(ctx context.Context, selective []*hypershift.Cluster) error {
	for _, cluster := range d.site.Clusters() {
		platform := &hyperv1.AgentNodePoolPlatform{}
		if slices.Contains(selective, cluster) {
			platform.AgentLabelSelector = &metav1.LabelSelector{MatchLabels: agent.InventoryOf(cluster)}
		}
		err := d.site.Env.Hub.Patch(ctx, cluster.Pool,
			func() { cluster.Pool.Spec.Replicas, cluster.Pool.Spec.Platform.Agent = new(int32(0)), platform })
		if err != nil {
			return err
		}
	}
	return wait.For(ctx, "the hosts to boot discovery", d.timeouts.Nodes, func(ctx context.Context) error {
		fleet, err := d.fleet(ctx)
		if err != nil {
			return err
		}
		if len(fleet.Claims) > 0 {
			return fmt.Errorf("%d AgentMachines are left", len(fleet.Claims))
		}
		var free int
		for _, host := range fleet.Hosts {
			if apis.Claimable(host.Agent) {
				free++
			} else if err := release(ctx, d.site.Env.Hub.Client, &host.Agent); err != nil {
				return err
			}
		}
		if free < agent.Workers {
			return fmt.Errorf("%d of %d are free%s", free, agent.Workers, d.bootErrors(ctx))
		}
		return nil
	})
}

// release frees a host that no AgentMachine is left to let go of. A provider that has finished with a dying
// AgentMachine may carry on, and label the host that it had, or bind one that has just come free.
// The Agent lies in the run's namespace, and goes with it.
func release(ctx context.Context, hub client.Writer, host *apis.Agent) error {
	if _, labelled := host.Labels[apis.ClaimLabel]; !labelled && host.Spec.ClusterDeploymentName == nil {
		return nil
	}
	before := host.DeepCopyObject().(client.Object)
	delete(host.Labels, apis.ClaimLabel)
	// With this, the provider would not tell other AgentMachines that the host is free.
	delete(host.Annotations, apis.ClaimNamespaceAnnotation)
	host.Spec.ClusterDeploymentName = nil
	return hub.Patch(ctx, host, client.MergeFrom(before))
}

func (d *driver) bootErrors(ctx context.Context) string {
	var metal apis.List[apis.BareMetalHost]
	if err := d.site.Env.Hub.List(ctx, &metal, client.InNamespace(d.site.Env.Name)); err != nil {
		return "; " + err.Error()
	}
	var text strings.Builder
	for _, host := range metal.Items {
		if host.Status.ErrorMessage != "" {
			fmt.Fprintf(&text, "; %s: %s", host.Name, host.Status.ErrorMessage)
		}
	}
	return text.String()
}

// offer scales a pool up, and returns once its provider has taken all that it will.
func (d *driver) offer(ctx context.Context, cluster *hypershift.Cluster, replicas int32) error {
	if err := d.scale(ctx, cluster, replicas); err != nil {
		return err
	}
	var idle idleClock
	return wait.For(ctx, cluster.Hosted.Name+" to take its pick", d.timeouts.Rollout+
		d.patience, func(ctx context.Context) error {
		fleet, err := d.fleet(ctx)
		if err != nil {
			return err
		}
		var took, declined int32
		for _, claim := range fleet.ClaimsOf(fleet.Cluster(cluster.Hosted.Name)) {
			if claim.Status.AgentRef != nil {
				took++
			} else if claim.Status.Conditions.False(apis.AgentReserved) {
				declined++
			}
		}
		state := fmt.Sprintf("of %d AgentMachines, %d have a host and %d found none", replicas, took, declined)
		// A provider also reports no host when it has only lost a race, so that answer has to last while there are
		// hosts to be had.
		lasted := idle.see(state, d.signs()) >= d.patience
		if took == replicas || took+declined == replicas &&
			(lasted || !slices.ContainsFunc(fleet.Hosts, func(h Host) bool { return apis.Claimable(h.Agent) })) {
			return nil
		}
		return errors.New(state)
	})
}

// interruptInstalls deletes the Machines of the first hosts that it sees reboot to join. HyperShift made them for the
// run's pool. Any earlier, MCE 2.9 and later would free a host whose installer goes on, and nothing would reset it.
func (d *driver) interruptInstalls(ctx context.Context, count int) error {
	d.interrupted = map[string]string{}
	return wait.For(ctx, "hosts to reboot into their install", d.timeouts.Nodes, func(ctx context.Context) error {
		h := d.history()
		if h.Gap != nil {
			return h.Gap
		}
		for _, host := range evidence.StateAt(h.Agents, h.End) {
			if len(d.interrupted) == count || d.interrupted[host.Name] != "" || !host.Status.RebootsToJoin() {
				continue
			}
			for _, machine := range evidence.StateAt(h.Machines, h.End) {
				if machine.Spec.InfrastructureRef.Name != host.Labels[apis.ClaimLabel] {
					continue
				}
				if err := d.site.Env.Hub.Delete(ctx, &machine); err != nil {
					return err
				}
				d.interrupted[host.Name] = machine.Name
			}
		}
		if len(d.interrupted) < count {
			return fmt.Errorf("%d of %d Machines are deleted", len(d.interrupted), count)
		}
		return nil
	})
}
