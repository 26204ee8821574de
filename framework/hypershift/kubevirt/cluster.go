// Package kubevirt builds a hosted cluster whose two workers are virtual machines on the hub, or borrows one that
// exists.
package kubevirt

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/manifests"
)

// Cluster is the topology.
type Cluster struct {
	*hypershift.Cluster
	support []client.Object
}

// New prepares the objects, without touching a hub.
func New(env *topology.Env) (c *Cluster, err error) {
	// MCE takes over the namespace that has a hosted cluster's name, so that must not be the run's.
	c = &Cluster{Cluster: hypershift.Load(env, "kubevirt", env.Name+"-kv")}
	if env.Config.HyperShift.Reuse == "" {
		c.support, err = hypershift.Support(env)
		return c, err
	}
	key, err := topology.ParseReuse("hypershift.reuse", env.Config.HyperShift.Reuse)
	c.Reused, c.Hosted.Namespace, c.Hosted.Name = true, key.Namespace, key.Name
	return c, err
}

// Plan implements topology.Topology.
func (c *Cluster) Plan() topology.Plan {
	plan := topology.Plan{
		Guest: []client.Object{
			c.Env.Namespace(),
			c.Ballast("ballast-0", "NODE", kube.Resources{MilliCPU: 500, Memory: 2 << 30}),
		},
	}
	if c.Reused {
		plan.Notes = []string{
			"reuses " + kube.RefTo(c.Hosted).String() + ": whatever a case changes is restored afterwards",
		}
	} else {
		plan.Hub = append(slices.Clone(c.support), c.Hosted, c.Pool)
	}
	return plan
}

// Build implements topology.Topology.
func (c *Cluster) Build(ctx context.Context) error {
	if !c.Reused {
		if err := c.install(ctx); err != nil {
			return err
		}
	}
	return c.Guest.Create(ctx, c.Env.Namespace())
}

func (c *Cluster) install(ctx context.Context) error {
	hub := c.Env.Hub
	if err := hub.CreateAll(ctx, c.support...); err != nil {
		return err
	}
	// The cluster goes first and takes the pool with it. Removed alone, the pool would wait for its last worker to
	// drain.
	if err := hub.Intend(c.Pool); err != nil {
		return err
	}
	if err := hub.CreateAll(ctx, c.Hosted, c.Pool); err != nil {
		return err
	}
	if err := c.AwaitAvailable(ctx); err != nil {
		return err
	}
	return c.AwaitWorkers(ctx)
}

// Ballast is one idle pod that holds a share of a node, named by its hostname label.
func (c *Cluster) Ballast(name, hostname string, size kube.Resources) *appsv1.Deployment {
	ballast := manifests.Load[appsv1.Deployment]("workloads/filler.yaml", c.Env.Name)
	own := map[string]string{"app": name}
	ballast.Name, ballast.Spec.Replicas, ballast.Spec.Selector.MatchLabels, ballast.Spec.Template.Labels = name,
		new(int32(1)), own, own
	pod := &ballast.Spec.Template.Spec
	pod.NodeSelector = map[string]string{corev1.LabelHostname: hostname}
	pod.Containers[0].Resources.Requests = corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(size.MilliCPU, resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(size.Memory>>20<<20, resource.BinarySI),
	}
	return ballast
}

// Evidence implements topology.Topology.
func (c *Cluster) Evidence(ctx context.Context) []*evidence.Snapshot {
	all := []*evidence.Snapshot{c.Env.Hub.Collect(ctx, c.HubQueries(apis.VirtualMachineInstances)...)}
	if c.Guest != nil {
		all = append(all, c.Guest.Collect(ctx, slices.Concat(
			evidence.In("", evidence.Nodes, evidence.Pods, evidence.Infrastructures, evidence.ClusterVersions),
			evidence.In(apis.IngressOperatorNamespace, evidence.IngressControllers, evidence.Events),
			evidence.In(apis.IngressNamespace, evidence.Deployments, evidence.Events))...))
	}
	return all
}

// Kind implements topology.Topology.
func (*Cluster) Kind() string { return "kubevirt" }
