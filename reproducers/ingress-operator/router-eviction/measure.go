package router

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// timings gives the cycle and the outage, over the whole cycles between the first eviction and the last.
func (o Observation) timings(victims []victim) []verdict.Timing {
	if len(victims) < 2 {
		return nil
	}
	first, last, cycles := victims[0].at, victims[len(victims)-1].at, time.Duration(len(victims)-1)
	return []verdict.Timing{
		{Name: "cycle", Seconds: verdict.Seconds(last.Sub(first) / cycles)},
		{Name: "ingress unavailable in each cycle", Seconds: verdict.Seconds(o.unavailable(first, last) / cycles)},
	}
}

// unavailable adds up the time that the routers' Deployment said Available=False, which the ingress ClusterOperator
// repeats.
func (o Observation) unavailable(from, to time.Time) (total time.Duration) {
	down, since := false, from
	for _, change := range o.Deployments {
		if change.Object.Name != deploymentKey.Name || change.At.After(to) {
			continue
		}
		if change.At.After(since) {
			if down {
				total += change.At.Sub(since)
			}
			since = change.At
		}
		down = slices.ContainsFunc(change.Object.Status.Conditions, func(c appsv1.DeploymentCondition) bool {
			return c.Type == appsv1.DeploymentAvailable && c.Status == corev1.ConditionFalse
		})
	}
	if down {
		total += to.Sub(since)
	}
	return total
}

func (o Observation) timeline() []verdict.Span {
	timeline := verdict.Timeline{Chart: "Router pods on each node", Start: o.Start}
	for _, change := range o.Pods {
		pod := change.Object
		lane := pod.Spec.NodeName + " / " + pod.Name
		switch {
		case pod.Spec.NodeName == "":
		case change.Deleted:
			timeline.Close(change.At, lane)
		case evicted(pod):
			timeline.Mark(change.At, lane, "evicted", true)
		case pod.DeletionTimestamp != nil:
			timeline.Mark(change.At, lane, "stopping", false)
		case kube.PodReady(pod):
			timeline.Mark(change.At, lane, "ready", false)
		default:
			timeline.Mark(change.At, lane, "starting", false)
		}
	}
	return timeline.End(o.Now)
}
