package autoscaler

import (
	"context"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
)

// A hosted cluster has the same autoscaler. Its settings and Machines are on the hub, and its nodes in the guest.

var hostedKinds = []evidence.Kind{evidence.HostedClusters, evidence.NodePools, evidence.CAPIMachines}

const hostedAutoscaler = "cluster-autoscaler"

const hostedRemedy = "Set spec.autoscaling.scaleDown.utilizationThresholdPercent on the HostedCluster " +
	"well above what DaemonSets take, or give the NodePool larger nodes."

func isGuest(s *evidence.Snapshot) bool {
	nodes, _ := evidence.List[metav1.PartialObjectMetadata](s, evidence.Nodes)
	infrastructures, _ := evidence.List[configv1.Infrastructure](s, evidence.Infrastructures)
	return slices.ContainsFunc(nodes, func(n metav1.PartialObjectMetadata) bool {
		return n.Labels[hyperv1.NodePoolLabel] != ""
	}) ||
		len(infrastructures) > 0 && infrastructures[0].Status.ControlPlaneTopology == configv1.ExternalTopologyMode
}

// hostedPools keeps a hub's own health from passing for that of its guests.
func hostedPools(ctx context.Context, e diagnosis.Evidence) (findings []diagnosis.Finding) {
	hub := e.Collect(ctx, evidence.In("", hostedKinds...)...)
	clusters, _ := evidence.List[hyperv1.HostedCluster](hub, evidence.HostedClusters)
	pools, _ := evidence.List[hyperv1.NodePool](hub, evidence.NodePools)
	machines, _ := evidence.List[apis.CAPIMachine](hub, evidence.CAPIMachines)
	for _, c := range clusters {
		if !e.Covers(evidence.Query{Kind: evidence.NodePools, Namespace: c.Namespace}) {
			f := diagnosis.Found(diagnosis.Unknown, "The evidence may lack some of its NodePools, which may autoscale.")
			f.Subject, f.NotCovered = "HostedCluster "+c.Namespace+"/"+c.Name, true
			f.Collect = []string{diagnosis.Command(evidence.NodePools)}
			findings = append(findings, f)
		}
	}
	for _, pool := range pools {
		if pool.Spec.AutoScaling == nil {
			continue
		}
		f := diagnosis.Lacking(&evidence.MissingError{Kind: evidence.HostedClusters, Cause: evidence.ErrNotCollected})
		for _, c := range clusters {
			if c.Namespace == pool.Namespace && c.Name == pool.Spec.ClusterName {
				own := e.Collect(ctx, evidence.In(hypershift.ControlPlaneNamespace(&c), evidence.Deployments)...)
				h := hostedPool{c, pool, pools, machines, deploymentIn(own, hostedAutoscaler)}
				f = h.diagnose(ctx, e.Others)
			}
		}
		f.Subject = "NodePool " + pool.Namespace + "/" + pool.Name
		findings = append(findings, f)
	}
	return findings
}

type hostedPool struct {
	cluster hyperv1.HostedCluster
	pool    hyperv1.NodePool
	// pools and machines are all of the hub's.
	pools      []hyperv1.NodePool
	machines   []apis.CAPIMachine
	autoscaler *appsv1.Deployment
}

// settings are what the control plane's operator starts the autoscaler with.
func (h hostedPool) settings() apis.ClusterAutoscalerSpec {
	options := h.cluster.Spec.Autoscaling
	_, disabled := h.cluster.Annotations[hyperv1.DisableMachineManagement]
	down := apis.ScaleDown{Enabled: !disabled && options.Scaling != hyperv1.ScaleUpOnly}
	if given := options.ScaleDown; given != nil && options.Scaling == hyperv1.ScaleUpAndScaleDown {
		seconds := func(n *int32) string { return fmt.Sprint(ptr.Deref(n, int32(defaultDelay.Seconds())), "s") }
		down.DelayAfterAdd, down.UnneededTime = seconds(given.DelayAfterAddSeconds),
			seconds(given.UnneededDurationSeconds)
		if percent := given.UtilizationThresholdPercent; percent != nil {
			down.UtilizationThreshold = fmt.Sprint(float64(*percent) / 100)
		}
	}
	return apis.ClusterAutoscalerSpec{
		ScaleDown: &down, PodPriorityThreshold: options.PodPriorityThreshold, SkipNodesWithLocalStorage: new(false),
	}
}

func (h hostedPool) diagnose(ctx context.Context, others []diagnosis.Cluster) diagnosis.Finding {
	pool, err := newPool(h.settings())
	if err != nil {
		return diagnosis.Lacking(err)
	}
	bounds := h.pool.Spec.AutoScaling
	set := Set{Name: h.pool.Name, Min: int(bounds.Min), Max: int(bounds.Max), Replicas: int(h.pool.Status.Replicas)}
	if !pool.ScaleDown.Enabled || set.Min == set.Max {
		return diagnosis.Found(diagnosis.Absent, "Its settings leave the autoscaler no node to remove.").RestingOn()
	}
	machines := h.machinesOf(h.pool)
	for _, guest := range others {
		if !runsAny(guest.Collect(ctx, evidence.Query{Kind: evidence.Nodes}), machines) {
			continue
		}
		snapshot := guest.Collect(ctx,
			append(evidence.In("", evidence.Nodes, evidence.Pods), evidence.In("", finerKinds...)...)...)
		if pool.workers, err = readWorkers(snapshot); err != nil {
			return diagnosis.Lacking(err)
		}
		for _, machine := range machines {
			set.add(machine.ObjectMeta, machine.Status.NodeRef, pool.workers, pool.rules)
		}
		set.LeftAlone = h.leftAlone(pool.workers)
		pool.Sets = []Set{set}
		f := pool.diagnose(pool.newCluster(h.grown(), h.autoscaler), guest.Covers(evidence.Query{Kind: evidence.Pods}))
		if f.Status == diagnosis.Present || f.Status == diagnosis.AtRisk {
			f.Remedy = hostedRemedy
		}
		return f
	}
	f := diagnosis.Found(diagnosis.Unknown, "It autoscales and has %d nodes, with a minimum of %d. "+
		"Only the guest's nodes and pods, beside the hub's Machines, show whether DaemonSets hold them.", set.Replicas,
		set.Min)
	// Above its minimum, the pool may be showing the symptom right now.
	f.NotCovered = set.Replicas <= set.Min
	f.Collect = []string{"oc --kubeconfig GUEST-KUBECONFIG get nodes,pods -A -o yaml > guest.yaml"}
	if len(machines) == 0 {
		f.Collect = append(f.Collect, diagnosis.Command(evidence.CAPIMachines))
	}
	return f
}

// runsAny goes by provider IDs, since node names repeat between networks.
func runsAny(guest *evidence.Snapshot, machines []apis.CAPIMachine) bool {
	nodes, _ := evidence.List[corev1.Node](guest, evidence.Nodes)
	return slices.ContainsFunc(nodes, func(node corev1.Node) bool {
		return node.Spec.ProviderID != "" &&
			slices.ContainsFunc(machines, func(m apis.CAPIMachine) bool {
				return m.Spec.ProviderID == node.Spec.ProviderID
			})
	})
}
