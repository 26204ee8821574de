package router

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// isRouter reports a pod of the default IngressController, the only one that the evictor looks at.
func isRouter(pod corev1.Pod) bool {
	return pod.Namespace == apis.IngressNamespace && pod.Labels[apis.RouterLabel] == apis.DefaultIngress
}

// together reports two different routers of one template on one node.
func together(a, b corev1.Pod) bool {
	return a.Name != b.Name && a.Spec.NodeName != "" && a.Spec.NodeName == b.Spec.NodeName &&
		a.Labels[apis.RouterHashLabel] == b.Labels[apis.RouterHashLabel]
}

// evicted goes by the pod itself. The evictor's event comes before its request, which may be refused.
func evicted(pod corev1.Pod) bool {
	return pod.DeletionTimestamp != nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.DisruptionTarget && c.Status == corev1.ConditionTrue &&
			c.Reason == "EvictionByEvictionAPI"
	})
}

// steady reports several routers that are all ready.
func steady(routers []corev1.Pod) bool {
	return len(routers) > 1 && !slices.ContainsFunc(routers, func(p corev1.Pod) bool { return !kube.PodReady(p) })
}

// spread reports routers that each have a node to themselves.
func spread(routers []corev1.Pod) bool { return len(nodesOf(routers)) == len(routers) }

func nodesOf(routers []corev1.Pod) (nodes []string) {
	for _, pod := range routers {
		nodes = append(nodes, cmp.Or(pod.Spec.NodeName, "no node"))
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

func describe(routers []corev1.Pod) string {
	if len(routers) == 0 {
		return "no router"
	}
	ready := slices.DeleteFunc(slices.Clone(routers), func(p corev1.Pod) bool { return !kube.PodReady(p) })
	return fmt.Sprintf("%d of %d routers ready, on %s", len(ready), len(routers),
		strings.Join(nodesOf(routers), " and "))
}
