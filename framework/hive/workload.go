package hive

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/manifests"
)

// Workload is more than the pool can hold at its maximum, given what one of its nodes can allocate:
// each pod asks for just over half a node's CPU, and there are more pods than nodes.
func (s *Spoke) Workload(node kube.Resources) *appsv1.Deployment {
	workload := manifests.Load[appsv1.Deployment]("workloads/filler.yaml", s.env.Name)
	workload.Spec.Replicas = new(s.Pool.Spec.Autoscaling.MaxReplicas + 2)
	pod := &workload.Spec.Template.Spec
	pod.NodeSelector = s.Pool.Spec.Labels
	pod.Containers[0].Resources.Requests[corev1.ResourceCPU] = *resource.NewMilliQuantity(node.MilliCPU*55/100,
		resource.DecimalSI)
	return workload
}
