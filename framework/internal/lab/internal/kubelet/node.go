// Package kubelet stands in for the kubelets of a cluster: nodes register and stay alive, and pods start and stop.
package kubelet

import (
	"context"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// The role labels.
const (
	WorkerLabel = "node-role.kubernetes.io/worker"
	MasterLabel = "node-role.kubernetes.io/master"
)

const leaseInterval = 10 * time.Second

// Node is a machine whose kubelet is about to register.
type Node struct {
	Name, ProviderID    string
	Labels, Annotations map[string]string
	Taints              []corev1.Taint
	Shape               facts.Shape
	Reserved            kube.Resources
}

// Register creates the Node, Ready, unless it exists.
func Register(ctx context.Context, p *plane.Plane, n Node) error {
	capacity, now := n.Shape.Capacity(), metav1.Now()
	return p.Ensure(ctx, &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Name:        n.Name,
			Annotations: n.Annotations,
			Labels: labels.Merge(labels.Set{
				corev1.LabelHostname:   n.Name,
				corev1.LabelOSStable:   "linux",
				corev1.LabelArchStable: "amd64",
			}, n.Labels),
		},
		Spec: corev1.NodeSpec{ProviderID: n.ProviderID, Taints: n.Taints},
		Status: corev1.NodeStatus{
			Capacity:    ResourceList(capacity, 250),
			Allocatable: ResourceList(capacity.Minus(n.Reserved).Minus(facts.EvictionMargin), 250),
			Conditions: []corev1.NodeCondition{
				{
					Type:               corev1.NodeReady,
					Status:             corev1.ConditionTrue,
					Reason:             "KubeletReady",
					LastHeartbeatTime:  now,
					LastTransitionTime: now,
				},
			},
			NodeInfo: corev1.NodeSystemInfo{
				KubeletVersion:  "v" + p.Binaries.Version,
				OperatingSystem: "linux",
				Architecture:    "amd64",
			},
		},
	})
}

// ResourceList is r in the API's form, with a count of pods unless that is 0.
func ResourceList(r kube.Resources, pods int64) corev1.ResourceList {
	list := corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(r.MilliCPU, resource.DecimalSI),
		corev1.ResourceMemory: *resource.NewQuantity(r.Memory, resource.BinarySI),
	}
	if pods > 0 {
		list[corev1.ResourcePods] = *resource.NewQuantity(pods, resource.DecimalSI)
	}
	return list
}

// renewLeases keeps Ready nodes alive. To take one down, set its Ready condition to anything else.
func renewLeases(ctx context.Context, p *plane.Plane) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(leaseInterval):
		}
		// A renewal that fails is made up for by the next, well within the grace period.
		var nodes corev1.NodeList
		_ = p.List(ctx, &nodes)
		for _, node := range nodes.Items {
			if !kube.NodeReady(node) {
				continue
			}
			lease := &coordinationv1.Lease{
				ObjectMeta: metav1.ObjectMeta{
					Namespace:       corev1.NamespaceNodeLease,
					Name:            node.Name,
					OwnerReferences: plane.OwnedBy(&node),
				},
			}
			lease.Spec = coordinationv1.LeaseSpec{HolderIdentity: &node.Name, RenewTime: new(metav1.NowMicro())}
			renewed := client.MergeFrom(&coordinationv1.Lease{ObjectMeta: lease.ObjectMeta})
			if p.Patch(ctx, lease.DeepCopy(), renewed) != nil {
				_ = p.Create(ctx, lease)
			}
		}
	}
}
