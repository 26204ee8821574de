package workerloop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
)

// nodeProvisioning is NodeHealthy's reason for a Machine that has an instance and never had a Node.
const nodeProvisioning = "NodeProvisioning"

// waitingForNodeRef is its reason for one that has no instance yet.
const waitingForNodeRef = "WaitingForNodeRef"

const machineApprover = "machine-approver"

var launchFailures = []string{"InstanceProvisionFailed", "InstanceTerminated"}

func (c cluster) pools() []hyperv1.NodePool {
	return slices.DeleteFunc(slices.Clone(c.hub.pools(c.Namespace).items), func(p hyperv1.NodePool) bool {
		return p.Spec.ClusterName != c.Name || p.DeletionTimestamp != nil
	})
}

func (c cluster) workersOf(pool hyperv1.NodePool) []worker {
	return slices.DeleteFunc(slices.Clone(c.hub.workers(c.controlPlane).items), func(w worker) bool {
		return w.Annotations[apis.NodePoolAnnotation] != pool.Namespace+"/"+pool.Name || w.DeletionTimestamp != nil
	})
}

// triageWorkers is for a cluster whose control plane is available. The first pool with a known fault decides.
func (c cluster) triageWorkers(d *Diagnosis) Row {
	d.saw("the HostedCluster is available")
	var rows []Row
	for _, pool := range c.pools() {
		rows = append(rows, c.triagePool(d, pool))
	}
	for _, err := range []error{c.hub.pools(c.Namespace).err, c.hub.workers(c.controlPlane).err} {
		if err != nil {
			d.lacks("%v", err)
			rows = append(rows, Unknown)
		}
	}
	for _, row := range []Row{MCNodeFault, MCNotNodes, OneControlPlane, DataPlaneHosts, DataPlaneLaunch,
		DataPlaneIgnition, DataPlaneJoin, Unknown} {
		if slices.Contains(rows, row) {
			return row
		}
	}
	return Benign
}

func (c cluster) triagePool(d *Diagnosis, pool hyperv1.NodePool) Row {
	workers := c.workersOf(pool)
	if failure := launchFailure(pool, workers); failure != "" {
		d.Symptoms = append(d.Symptoms, failure)
		return DataPlaneLaunch
	}
	stuck, symptom := c.stuckWorkers(pool, workers)
	if symptom == "" {
		if allowed := c.startAllowance(
			pool,
		); allowed > c.hub.Patience &&
			slices.ContainsFunc(workers, worker.starting) {
			d.saw("NodePool %s has Machines that are starting, and allows them %s", pool.Name, allowed)
		}
		return Benign
	}
	d.Symptoms = append(d.Symptoms, symptom)
	machines, nodes := poolCondition(pool, hyperv1.NodePoolAllMachinesReadyConditionType),
		poolCondition(pool, hyperv1.NodePoolAllNodesHealthyConditionType)
	ignition := poolCondition(pool, hyperv1.NodePoolReachedIgnitionEndpoint)
	for _, found := range []metav1.Condition{machines, nodes, ignition} {
		if found.Type != "" {
			d.saw("NodePool %s has %s", pool.Name, describe(found))
		}
	}
	for _, w := range stuck {
		if found := w.infrastructure(); w.complains() {
			d.Symptoms = append(d.Symptoms, "Machine "+w.Name+" has "+describe(found.Condition))
		} else if found.Status == metav1.ConditionFalse {
			d.saw("Machine %s has %s", w.Name, describe(found.Condition))
		}
	}
	d.neverJoined = d.neverJoined || slices.ContainsFunc(stuck, worker.starting) ||
		len(stuck) == 0 && hasReason(nodes, nodeProvisioning, waitingForNodeRef)
	launched := slices.ContainsFunc(stuck, func(w worker) bool { return w.Spec.ProviderID != "" }) ||
		hasReason(nodes, nodeProvisioning)
	switch {
	case slices.ContainsFunc(stuck, func(w worker) bool { return w.Status.NodeRef != nil }):
		d.lacks("why a Node that had joined is unhealthy: read it in the guest")
		return Unknown
	case awaitsAHost(stuck, machines):
		return DataPlaneHosts
	case slices.ContainsFunc(stuck, worker.complains), len(stuck) == 0 && workerCondition{Condition: machines}.blames():
		return DataPlaneLaunch
	case !launched && c.hub.operatorDown(d):
		return MCNotNodes
	case !launched:
		row := c.blameComponents(d, Unknown, "cluster-api", "capi-provider")
		if row == Unknown {
			d.lacks("why NodePool %s gets no instances: read the capi-provider's log", pool.Name)
		}
		return row
	case c.endedAtLaunch(d):
		return DataPlaneLaunch
	case ignition.Status == metav1.ConditionFalse:
		return c.blameComponents(d, DataPlaneIgnition, "ignition-server")
	case ignition.Status == metav1.ConditionTrue:
		return c.blameComponents(d, DataPlaneJoin, machineApprover)
	}
	d.lacks("the ReachedIgnitionEndpoint condition of NodePool %s", pool.Name)
	return Unknown
}

// awaitsAHost goes by the pool's summary only without a Machine to read.
func awaitsAHost(stuck []worker, summary metav1.Condition) bool {
	says := func(c metav1.Condition) bool {
		return c.Status == metav1.ConditionFalse && strings.Contains(c.Reason+c.Message, "NoSuitableAgents")
	}
	return len(stuck) == 0 && says(summary) || slices.ContainsFunc(stuck, func(w worker) bool {
		return says(w.condition("InfrastructureReady")) || says(w.condition("Ready"))
	})
}

func launchFailure(pool hyperv1.NodePool, workers []worker) string {
	failed := func(c metav1.Condition) bool {
		return c.Status == metav1.ConditionFalse && hasReason(c, launchFailures...)
	}
	for _, w := range workers {
		if why := w.givenUp(); why != "" {
			return "Machine " + w.Name + " has failed: " + why
		}
		for _, found := range []metav1.Condition{w.condition("InfrastructureReady"), w.condition("Ready")} {
			if failed(found) {
				return "Machine " + w.Name + " has " + describe(found)
			}
		}
	}
	// With Machines to read, the pool's summary could be about one that is being deleted on purpose.
	found := poolCondition(pool, hyperv1.NodePoolAllMachinesReadyConditionType)
	if len(workers) == 0 && failed(found) && !scaledToZero(pool) {
		return "NodePool " + pool.Name + " has " + describe(found)
	}
	return ""
}

func scaledToZero(pool hyperv1.NodePool) bool {
	if pool.Spec.AutoScaling != nil {
		return poolCondition(pool, hyperv1.NodePoolAllNodesHealthyConditionType).Reason ==
			hyperv1.NodePoolNotFoundReason &&
			poolCondition(pool, hyperv1.NodePoolReadyConditionType).Status == metav1.ConditionTrue
	}
	return pool.Spec.Replicas == nil || *pool.Spec.Replicas == 0
}

// stuckWorkers returns the Machines that have gone too long without a healthy Node, and the symptom in words.
// No time counts before the API server was last available: until then no worker could have joined.
func (c cluster) stuckWorkers(pool hyperv1.NodePool, workers []worker) ([]worker, string) {
	h := c.hub
	from := []metav1.Time{
		pool.CreationTimestamp, c.condition(hyperv1.HostedClusterAvailable).LastTransitionTime,
		c.condition(hyperv1.KubeAPIServerAvailable).LastTransitionTime,
	}
	waited := func(since metav1.Time) time.Duration { return h.age(append(from, since)...).Round(time.Second) }
	// The Machines are read, because through 4.22 the pool counts one that has not reported as healthy.
	waiting := slices.DeleteFunc(slices.Clone(workers),
		func(w worker) bool { return w.condition("NodeHealthy").Status == metav1.ConditionTrue })
	// One that says why it cannot start tells the most.
	silent := slices.DeleteFunc(slices.Clone(waiting), worker.complains)
	waiting = append(slices.DeleteFunc(waiting, func(w worker) bool { return !w.complains() }), silent...)
	for _, w := range waiting {
		health, since := w.condition("NodeHealthy"), w.CreationTimestamp
		if w.Status.NodeRef != nil {
			since = health.LastTransitionTime
		}
		// Nobody approves a new kubelet's certificate, so there is nothing to wait for.
		if waited(since) >= c.allowance(pool, w) ||
			health.Reason == nodeProvisioning && c.switchedOff(machineApprover) {
			return []worker{w}, fmt.Sprintf("Machine %s has had no healthy Node for %s (%s)", w.Name, waited(since),
				cmp.Or(health.Reason, "no report"))
		}
	}
	ready, nodes := poolCondition(pool, hyperv1.NodePoolReadyConditionType),
		poolCondition(pool, hyperv1.NodePoolAllNodesHealthyConditionType)
	switch {
	case len(workers) == 0 && nodes.Status == metav1.ConditionFalse && !scaledToZero(pool) &&
		waited(nodes.LastTransitionTime) >= c.startAllowance(pool):
		return nil,
			fmt.Sprintf("NodePool %s has had %s for %s", pool.Name, describe(nodes), waited(nodes.LastTransitionTime))
	// In a loop, each Machine is young. The pool's long wait, with none joined or some already replaced, gives it away.
	case len(waiting) > 0 && ready.Status == metav1.ConditionFalse &&
		waited(ready.LastTransitionTime) >= 2*c.allowance(pool, waiting[0]) &&
		(len(waiting) == len(workers) || len(c.endedInstances()) > 0):
		return waiting, fmt.Sprintf("NodePool %s has not been ready for %s, and Machine %s has no Node", pool.Name,
			waited(ready.LastTransitionTime), waiting[0].Name)
	}
	return nil, ""
}

// blameComponents returns otherwise only if the control plane's part in getting a worker to join is seen to be well.
func (c cluster) blameComponents(d *Diagnosis, otherwise Row, components ...string) Row {
	for _, component := range components {
		switch deployment := c.deployment(component); {
		case deployment == nil:
			d.lacks("Deployment %s in %s", component, c.controlPlane)
			otherwise = Unknown
		case c.switchedOff(component):
			d.saw("%s is scaled to zero", component)
			return OneControlPlane
		case deployment.Status.AvailableReplicas == 0:
			d.saw("%s has no available replica", component)
			return cmp.Or(c.blamePods(d, c.hub.now.Add(-time.Hour), component), OneControlPlane)
		default:
			d.saw("%s is available", component)
		}
	}
	return otherwise
}
