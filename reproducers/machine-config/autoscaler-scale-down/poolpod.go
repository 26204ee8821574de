package autoscaler

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/kube"
)

const (
	daemonAnnotation      = "cluster-autoscaler.kubernetes.io/daemonset-pod"
	safeToEvictAnnotation = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	safeVolumesAnnotation = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"

	// A pod no longer counts this long after its deletion time and one more grace period.
	terminationSlack = 30 * time.Second
)

// pod is what the autoscaler goes by. A large cluster's whole pods would take hundreds of megabytes.
type pod struct {
	namespace, name                string
	requests                       corev1.ResourceList
	priority                       *int32
	daemon, static                 bool
	longTerminating, claimsDevices bool
	// pinned may never be evicted, and localStorage only if the settings say so.
	pinned, localStorage bool
}

func (w workers) readPod(p *corev1.Pod) pod {
	seconds := ptr.Deref(p.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	overdue := w.now.Add(-time.Duration(seconds)*time.Second - terminationSlack)
	safe, disposable := p.Annotations[safeToEvictAnnotation], strings.Split(p.Annotations[safeVolumesAnnotation], ",")
	return pod{
		namespace: p.Namespace, name: p.Name, priority: p.Spec.Priority,
		requests:        resource.PodRequests(p, resource.PodResourcesOptions{UseStatusResources: w.minor >= kube420}),
		daemon:          kube.IsDaemon(*p) || p.Annotations[daemonAnnotation] == "true",
		static:          kube.IsStatic(*p),
		longTerminating: p.DeletionTimestamp != nil && p.DeletionTimestamp.Time.Before(overdue),
		claimsDevices:   p.Spec.ResourceClaims != nil,
		pinned:          safe == "false" || safe != "true" && metav1.GetControllerOfNoCopy(p) == nil,
		localStorage: safe != "true" && slices.ContainsFunc(p.Spec.Volumes, func(v corev1.Volume) bool {
			local := v.HostPath != nil || v.EmptyDir != nil && v.EmptyDir.Medium != corev1.StorageMediumMemory
			return local && !slices.Contains(disposable, v.Name)
		}),
	}
}
