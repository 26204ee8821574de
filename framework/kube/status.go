package kube

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// DescribeCondition gives any API's condition in one form.
func DescribeCondition[Type, Status ~string](conditionType Type, status Status, reason, message string) string {
	text := fmt.Sprintf("%s=%s", conditionType, status)
	if reason != "" {
		text += " (" + reason + ")"
	}
	if message != "" {
		text += ": " + message
	}
	return text
}

// NodeReady reports the node's Ready condition.
func NodeReady(node corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

// NodeUsable reports a node that takes ordinary pods.
func NodeUsable(node corev1.Node) bool {
	return NodeReady(node) && !node.Spec.Unschedulable && node.DeletionTimestamp == nil && !slices.ContainsFunc(
		node.Spec.Taints, func(t corev1.Taint) bool { return t.Effect != corev1.TaintEffectPreferNoSchedule })
}

// PodReady reports a pod that is Ready and not being deleted.
func PodReady(pod corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

// LastSeen is when an event last happened, whichever API reported it.
func LastSeen(event corev1.Event) time.Time {
	times := []time.Time{event.CreationTimestamp.Time, event.LastTimestamp.Time, event.EventTime.Time}
	if event.Series != nil {
		times = append(times, event.Series.LastObservedTime.Time)
	}
	return slices.MaxFunc(times, time.Time.Compare)
}
