package kube

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/resource"
)

// Resources is an amount of the two things that decide placement.
type Resources struct{ MilliCPU, Memory int64 }

// ResourcesOf reads a resource list.
func ResourcesOf(list corev1.ResourceList) Resources {
	return Resources{list.Cpu().MilliValue(), list.Memory().Value()}
}

// Requests is what a pod holds of its node. A finished pod holds nothing.
func Requests(pod corev1.Pod) Resources {
	if pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
		return Resources{}
	}
	return ResourcesOf(resource.PodRequests(&pod, resource.PodResourcesOptions{}))
}

// Plus adds.
func (r Resources) Plus(o Resources) Resources {
	return Resources{r.MilliCPU + o.MilliCPU, r.Memory + o.Memory}
}

// Minus subtracts.
func (r Resources) Minus(o Resources) Resources {
	return Resources{r.MilliCPU - o.MilliCPU, r.Memory - o.Memory}
}

// Fits reports whether r is within room.
func (r Resources) Fits(room Resources) bool {
	return r.MilliCPU <= room.MilliCPU && r.Memory <= room.Memory
}

// Share returns r as fractions of whole.
func (r Resources) Share(whole Resources) (cpu, memory float64) {
	return float64(r.MilliCPU) / float64(max(whole.MilliCPU, 1)), float64(r.Memory) / float64(max(whole.Memory, 1))
}

// IsDaemon reports a DaemonSet's pod.
func IsDaemon(pod corev1.Pod) bool {
	owner := metav1.GetControllerOfNoCopy(&pod)
	return owner != nil && owner.Kind == "DaemonSet"
}

// IsStatic reports the mirror of a pod that the kubelet runs by itself.
func IsStatic(pod corev1.Pod) bool {
	_, mirror := pod.Annotations[corev1.MirrorPodAnnotationKey]
	return mirror
}
