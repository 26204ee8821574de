package workerloop

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

// sign is something that one look at the hub should show.
type sign struct {
	name string
	// absent says what the look shows instead, or is nil.
	absent func(cluster) error
}

func unless(seen bool, format string, args ...any) error {
	if seen {
		return nil
	}
	return fmt.Errorf(format, args...)
}

// shows is a condition whose reason or message has some text.
func shows(
	owner, conditionType string, status metav1.ConditionStatus, text string, read func(cluster) metav1.Condition,
) sign {
	return sign{
		strings.TrimSpace(fmt.Sprintf("%s %s=%s %s", owner, conditionType, status, text)),
		func(c cluster) error {
			found := read(c)
			if found.Type == "" {
				return errors.New("it has no such condition")
			}
			return unless(found.Status == status && strings.Contains(found.Reason+" "+found.Message, text), "it has %s",
				describe(found))
		},
	}
}

func clusterShows(conditionType hyperv1.ConditionType, status metav1.ConditionStatus, text string) sign {
	return shows("HostedCluster", string(conditionType), status, text,
		func(c cluster) metav1.Condition { return c.condition(conditionType) })
}

func (c cluster) pool(name string) hyperv1.NodePool {
	pools := c.pools()
	if i := slices.IndexFunc(pools, func(p hyperv1.NodePool) bool { return p.Name == name }); i >= 0 {
		return pools[i]
	}
	return hyperv1.NodePool{}
}

func (h *hub) instance(id string) aws.Instance {
	if i := slices.IndexFunc(h.Instances, func(i aws.Instance) bool { return i.ID == id }); i >= 0 {
		return h.Instances[i]
	}
	return aws.Instance{ID: id, State: "unlisted"}
}

// The proofs that a trigger took effect.
var (
	approverOff = sign{"the machine-approver to stop", func(c cluster) error {
		return unless(c.switchedOff(machineApprover) && len(c.podsOf(machineApprover)) == 0,
			"it is not scaled to zero, or still has a pod")
	}}
	apiServerUnschedulable = sign{"an API server's pod that no node can take", func(c cluster) error {
		return unless(slices.ContainsFunc(c.podsOf(apiServer), func(pod corev1.Pod) bool {
			return slices.ContainsFunc(pod.Status.Conditions,
				func(c corev1.PodCondition) bool { return c.Reason == corev1.PodReasonUnschedulable })
		}), "there is none")
	}}
)

func terminated(instance string) sign {
	return sign{"instance " + instance + " to terminate", func(c cluster) error {
		state := c.hub.instance(instance).State
		return unless(state == "terminated", "it is %s", state)
	}}
}

// loopSigns are the report's condition sample, on a worker that has replaced an earlier one.
func loopSigns(pool string) []sign {
	poolShows := func(conditionType string, status metav1.ConditionStatus, text string) sign {
		return shows("NodePool", conditionType, status, text,
			func(c cluster) metav1.Condition { return poolCondition(c.pool(pool), conditionType) })
	}
	var stuck []string
	replaced := sign{"a stuck worker replaced by another", func(c cluster) error {
		for _, w := range c.workersOf(c.pool(pool)) {
			if id := aws.InstanceID(w.Spec.ProviderID); w.condition("NodeHealthy").Reason == nodeProvisioning {
				stuck = appendNew(stuck, id)
				return unless(stuck[0] != id && c.hub.instance(stuck[0]).State == "terminated",
					"the first stuck instance, %s, is %s", stuck[0], c.hub.instance(stuck[0]).State)
			}
		}
		return errors.New("no Machine is in " + nodeProvisioning)
	}}
	return []sign{poolShows(hyperv1.NodePoolAllMachinesReadyConditionType, metav1.ConditionTrue,
		""), poolShows(hyperv1.NodePoolAllNodesHealthyConditionType, metav1.ConditionFalse,
		nodeProvisioning), poolShows(hyperv1.NodePoolReachedIgnitionEndpoint, metav1.ConditionTrue, ""), replaced}
}

var pendingSigns = []sign{
	clusterShows(hyperv1.HostedClusterAvailable, metav1.ConditionFalse, "Waiting for Kube APIServer deployment"),
	clusterShows(hyperv1.EtcdAvailable, metav1.ConditionTrue, ""),
	{"no Machine", func(c cluster) error {
		machines := len(c.hub.workers(c.controlPlane).items)
		return unless(machines == 0, "it has %s", count(machines, "Machine"))
	}},
}

func lostNodeSigns(node string) []sign {
	event := func(reason string) sign {
		return sign{"a " + reason + " event for the lost node", func(c cluster) error {
			return unless(slices.ContainsFunc(c.hub.events(metav1.NamespaceDefault).items, func(e corev1.Event) bool {
				return e.Reason == reason && e.InvolvedObject.Name == node
			}), "there is none for %s", node)
		}}
	}
	return []sign{
		event(deletingNode),
		event(removingNode),
		{"kube-apiserver without an available replica", func(c cluster) error {
			deployment := c.deployment(apiServer)
			return unless(deployment != nil && deployment.Status.AvailableReplicas == 0 && len(c.podsOf(apiServer)) > 0,
				"it has one, or no pod at all")
		}},
	}
}

// healthSigns read the Deployments and the Machines too, because the conditions that sum them up can be stale.
var healthSigns = []sign{
	clusterShows(hyperv1.HostedClusterAvailable, metav1.ConditionTrue, ""),
	clusterShows(hyperv1.KubeAPIServerAvailable, metav1.ConditionTrue, ""),
	{"every component available", func(c cluster) error {
		for _, d := range c.hub.deployments(c.controlPlane).items {
			if wanted := ptr.Deref(d.Spec.Replicas, 1); d.Status.AvailableReplicas < wanted {
				return fmt.Errorf("%s has %d of %d replicas", d.Name, d.Status.AvailableReplicas, wanted)
			}
		}
		return unless(c.deployment(apiServer) != nil && !c.switchedOff(machineApprover),
			"the API server is missing, or the machine-approver is off")
	}},
	{"a healthy Node for every worker", func(c cluster) error {
		for _, pool := range c.pools() {
			workers := c.workersOf(pool)
			for _, w := range workers {
				if health := w.condition("NodeHealthy"); health.Status != metav1.ConditionTrue {
					return fmt.Errorf("worker %s of NodePool %s has no healthy Node (%s)", w.Name, pool.Name,
						health.Reason)
				}
			}
			ready := poolCondition(pool, hyperv1.NodePoolReadyConditionType)
			wanted := int(ptr.Deref(pool.Spec.Replicas, 0))
			if len(workers) != wanted || ready.Status != metav1.ConditionTrue {
				return fmt.Errorf("NodePool %s has %d of %d workers, and is not ready", pool.Name, len(workers), wanted)
			}
		}
		return unless(len(c.pools()) > 0, "there is no NodePool")
	}},
	{"the version completed", func(c cluster) error { return unless(c.completedOnce(), "it is Partial") }},
}
