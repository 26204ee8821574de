package router

import (
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// loopVictims is how many evictions make a loop. A rollout or one unlucky placement gives one.
const loopVictims = 3

// Observation is every change to the default routers, their Deployment and the nodes, from the trigger on.
type Observation struct {
	Start, Now  time.Time
	Pods        []evidence.Change[corev1.Pod]
	Nodes       []evidence.Change[corev1.Node]
	Deployments []evidence.Change[appsv1.Deployment]
	// Gap says why changes may be missing.
	Gap *evidence.Gap
	// Signs are those of the ingress operator.
	Signs liveness.Signs
	// Patience is how long ready routers must be left alone to count as stable.
	Patience time.Duration
}

// victim is a router that was evicted from beside its twin.
type victim struct {
	pod, node string
	at        time.Time
	// elsewhere lists the other nodes that could have taken it then.
	elsewhere []string
}

// course is what the changes come to.
type course struct {
	victims []victim
	// others counts evictions of routers that had no twin beside them, as in a drain or a rollout.
	others  int
	routers []corev1.Pod
	// quiet is how long the routers have been ready and unchanged under an operator that was alive.
	quiet time.Duration
}

func (o Observation) replay() (c course) {
	seen := map[string]bool{}
	var steadySince time.Time
	for _, change := range o.Pods {
		pod := change.Object
		c.routers = slices.DeleteFunc(c.routers, func(p corev1.Pod) bool { return p.Name == pod.Name })
		if evicted(pod) && !seen[pod.Name] {
			seen[pod.Name] = true
			if slices.ContainsFunc(c.routers,
				func(p corev1.Pod) bool { return together(p, pod) && p.DeletionTimestamp == nil }) {
				elsewhere := slices.DeleteFunc(o.usableNodes(change.At),
					func(name string) bool { return name == pod.Spec.NodeName })
				c.victims = append(c.victims, victim{pod.Name, pod.Spec.NodeName, change.At, elsewhere})
			} else {
				c.others++
			}
		}
		if !change.Deleted {
			c.routers = append(c.routers, pod)
		}
		if !steady(c.routers) {
			steadySince = time.Time{}
		} else if steadySince.IsZero() {
			steadySince = change.At
		}
	}
	if !steadySince.IsZero() {
		c.quiet = o.Signs.Since(steadySince).Time
	}
	return c
}

// looped reports enough victims, all gone, so that a snapshot taken now shows the loop too.
func (c course) looped() bool {
	return len(c.victims) >= loopVictims &&
		!slices.ContainsFunc(c.routers, func(p corev1.Pod) bool { return p.Name == c.victims[loopVictims-1].pod })
}

func (o Observation) usableNodes(at time.Time) (names []string) {
	for _, node := range evidence.StateAt(o.Nodes, at) {
		if kube.NodeUsable(node) {
			names = append(names, node.Name)
		}
	}
	return names
}

// Judge goes by evictions alone: a fix may as well stop the evictor as add anti-affinity.
func Judge(o Observation) verdict.Finding {
	c := o.replay()
	f := verdict.Finding{
		Verdict:  verdict.Inconclusive,
		Expected: "2 routers that stay",
		Timeline: o.timeline(),
		Timings:  o.timings(c.victims),
	}
	f.Actual = fmt.Sprintf("%s; %d evicted", describe(c.routers), len(c.victims)+c.others)
	avoidable := slices.DeleteFunc(slices.Clone(c.victims), func(v victim) bool { return len(v.elsewhere) == 0 })
	switch {
	case o.Gap != nil:
		f.Reason = fmt.Sprintf("evictions may have been missed: %v", o.Gap)
	case len(avoidable) >= loopVictims:
		var pods []string
		for _, v := range avoidable {
			pods = append(pods, v.pod)
		}
		last := avoidable[len(avoidable)-1]
		f.Verdict, f.Actual = verdict.Reproduced,
			fmt.Sprintf("%d routers evicted in a row from %s", len(pods), last.node)
		f.Reason = fmt.Sprintf(
			"Each of %s shared its node and template with the survivor, while %s was Ready and schedulable. "+
				"The ingress operator evicts routers that share a node, "+
				"and nothing keeps the replacement off that node.", strings.Join(pods, ", "),
			strings.Join(last.elsewhere, " and "))
	case len(avoidable) < len(c.victims) || len(o.usableNodes(o.Now)) < 2:
		f.Reason = "only one node was Ready and schedulable, so the routers had nowhere to spread to"
	case c.quiet < o.Patience:
		f.Reason = fmt.Sprintf("the routers neither looped nor stayed ready for %s: %s", o.Patience, f.Actual)
	default:
		f.Verdict = verdict.NotReproduced
		f.Reason = fmt.Sprintf("The routers %s, and nothing evicted them for %s.", placement(c.routers),
			c.quiet.Round(time.Second))
		if len(c.victims) > 0 {
			f.Reason += fmt.Sprintf(" The %d evicted before that are no loop, which takes %d.", len(c.victims),
				loopVictims)
		}
	}
	return f
}

func placement(routers []corev1.Pod) string {
	if spread(routers) {
		return "spread"
	}
	return "share a node"
}
