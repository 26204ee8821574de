package router

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// How much fuller than the routers' node the others are made, in both CPU and memory. Three routers cost a node about
// 20 points of the scheduler's score, so the least that keeps the loop going is a little over that.
const (
	wantedLead = 0.38
	leastLead  = 0.25
)

// worker is a node that can take a router.
type worker struct {
	name, hostname string
	// requested leaves the routers out.
	allocatable, requested kube.Resources
}

func readWorkers(nodes []corev1.Node, pods []corev1.Pod) (workers []worker) {
	for _, node := range nodes {
		if !kube.NodeUsable(node) {
			continue
		}
		w := worker{
			name:        node.Name,
			hostname:    node.Labels[corev1.LabelHostname],
			allocatable: kube.ResourcesOf(node.Status.Allocatable),
		}
		for _, pod := range pods {
			if pod.Spec.NodeName == node.Name && !isRouter(pod) {
				w.requested = w.requested.Plus(kube.Requests(pod))
			}
		}
		workers = append(workers, w)
	}
	return workers
}

// ballastPlan is the node that the routers should gather on, and the ballast for each other node, by hostname.
type ballastPlan struct {
	home    string
	ballast map[string]kube.Resources
}

// planBallast keeps the routers on their current node unless that is too full.
func planBallast(workers []worker, current string, router kube.Resources) (ballastPlan, error) {
	homes := slices.Clone(workers)
	if i := slices.IndexFunc(homes, func(w worker) bool { return w.name == current }); i > 0 {
		homes[0], homes[i] = homes[i], homes[0]
	}
	var problems []error
	for _, home := range homes {
		plan, err := ballastAround(home, workers, router)
		if err == nil {
			return plan, nil
		}
		problems = append(problems, err)
	}
	return ballastPlan{}, fmt.Errorf("the workers are too full to steer the scheduler: %w", errors.Join(problems...))
}

func ballastAround(home worker, workers []worker, router kube.Resources) (ballastPlan, error) {
	withOne := home.requested.Plus(router)
	// The survivor, the victim on its way out and its replacement all count.
	if !withOne.Plus(router).Plus(router).Fits(home.allocatable) {
		return ballastPlan{}, fmt.Errorf("%s has no room for three routers", home.name)
	}
	cpu, memory := withOne.Share(home.allocatable)
	plan := ballastPlan{home: home.name, ballast: map[string]kube.Resources{}}
	for _, other := range workers {
		if other.name == home.name {
			continue
		}
		leading := func(lead float64) kube.Resources {
			return kube.Resources{
				MilliCPU: int64((cpu + lead) * float64(other.allocatable.MilliCPU)),
				Memory:   int64((memory + lead) * float64(other.allocatable.Memory)),
			}
		}
		// The node must stay feasible, or a fixed operator could not use it either.
		most := other.allocatable.Minus(router)
		if !leading(leastLead).Fits(most) || !other.requested.Fits(most) {
			return ballastPlan{}, fmt.Errorf("%s cannot be made %.0f points fuller than %s (%.0f%% of CPU, "+
				"%.0f%% of memory) and still take a router", other.name, 100*leastLead, home.name, 100*cpu, 100*memory)
		}
		want := leading(wantedLead)
		plan.ballast[other.hostname] = kube.Resources{
			MilliCPU: max(min(want.MilliCPU, most.MilliCPU)-other.requested.MilliCPU, 0),
			Memory:   max(min(want.Memory, most.Memory)-other.requested.Memory, 0),
		}
	}
	return plan, nil
}
