package workerloop

import (
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
)

// Kinds is what the triage reads, from every namespace.
var Kinds = []evidence.Kind{
	evidence.HostedClusters, evidence.NodePools, evidence.CAPIMachines, evidence.Deployments, evidence.Pods,
	evidence.Nodes, evidence.Events, evidence.Machines, evidence.Infrastructures,
}

// worker is a Cluster API Machine, served as v1beta1 or as v1beta2.
type worker struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ProviderID string `json:"providerID,omitempty"`
	} `json:"spec"`
	Status struct {
		workerHealth `json:",inline"`
		NodeRef      *corev1.ObjectReference `json:"nodeRef,omitempty"`
		Deprecated   struct {
			V1Beta1 workerHealth `json:"v1beta1"`
		} `json:"deprecated"`
	} `json:"status"`
}

type workerHealth struct {
	Conditions []workerCondition `json:"conditions,omitempty"`
	// A provider sets these when it has given the Machine up.
	FailureReason  string `json:"failureReason,omitempty"`
	FailureMessage string `json:"failureMessage,omitempty"`
}

// workerCondition has a severity in v1beta1 only.
type workerCondition struct {
	metav1.Condition `json:",inline"`
	Severity         string `json:"severity,omitempty"`
}

// condition prefers the v1beta1 conditions, because in v1beta2 Ready includes the Node.
func (w worker) condition(conditionType string) metav1.Condition {
	return w.graded(conditionType).Condition
}

func (w worker) graded(conditionType string) workerCondition {
	for _, c := range slices.Concat(w.Status.Deprecated.V1Beta1.Conditions, w.Status.Conditions) {
		if c.Type == conditionType {
			return c
		}
	}
	return workerCondition{}
}

func condition(conditions []metav1.Condition, conditionType string) metav1.Condition {
	if found := meta.FindStatusCondition(conditions, conditionType); found != nil {
		return *found
	}
	return metav1.Condition{}
}

func poolCondition(pool hyperv1.NodePool, conditionType string) metav1.Condition {
	for _, c := range pool.Status.Conditions {
		if c.Type == conditionType {
			return metav1.Condition{
				Type:               c.Type,
				Status:             metav1.ConditionStatus(c.Status),
				Reason:             c.Reason,
				Message:            c.Message,
				LastTransitionTime: c.LastTransitionTime,
			}
		}
	}
	return metav1.Condition{}
}

// hasReason allows for a pool's summaries, which join their Machines' reasons with commas.
func hasReason(c metav1.Condition, anyOf ...string) bool {
	return slices.ContainsFunc(strings.Split(c.Reason, ","), func(r string) bool { return slices.Contains(anyOf, r) })
}

// listed is the objects of one kind, or why they are not known.
type listed[T any] struct {
	items []T
	err   error
}

func list[T any](snapshot *evidence.Snapshot, kind evidence.Kind) listed[T] {
	items, err := evidence.List[T](snapshot, kind)
	return listed[T]{items, err}
}

// byNamespace groups once, so that the triage of many clusters does not walk every pod for each.
func byNamespace[T any](all listed[T], namespace func(T) string) func(string) listed[T] {
	groups := map[string][]T{}
	for _, item := range all.items {
		groups[namespace(item)] = append(groups[namespace(item)], item)
	}
	return func(name string) listed[T] { return listed[T]{groups[name], all.err} }
}

// hub is the management cluster at one time.
type hub struct {
	Evidence
	now         time.Time
	clusters    listed[hyperv1.HostedCluster]
	nodes       listed[corev1.Node]
	machines    listed[machinev1.Machine]
	pools       func(namespace string) listed[hyperv1.NodePool]
	workers     func(namespace string) listed[worker]
	deployments func(namespace string) listed[appsv1.Deployment]
	pods        func(namespace string) listed[corev1.Pod]
	events      func(namespace string) listed[corev1.Event]
	// infraIDs tag the management cluster's own instances.
	infraIDs []string
}

func newHub(e Evidence) *hub {
	s := e.Hub
	h := &hub{
		Evidence: e,
		now:      s.Now,
		clusters: list[hyperv1.HostedCluster](s, evidence.HostedClusters),
		nodes:    list[corev1.Node](s, evidence.Nodes),
		machines: list[machinev1.Machine](s, evidence.Machines),
		pools: byNamespace(list[hyperv1.NodePool](s, evidence.NodePools),
			func(o hyperv1.NodePool) string { return o.Namespace }),
		workers: byNamespace(list[worker](s, evidence.CAPIMachines), func(o worker) string { return o.Namespace }),
		deployments: byNamespace(list[appsv1.Deployment](s, evidence.Deployments),
			func(o appsv1.Deployment) string { return o.Namespace }),
		pods:   byNamespace(list[corev1.Pod](s, evidence.Pods), func(o corev1.Pod) string { return o.Namespace }),
		events: byNamespace(list[corev1.Event](s, evidence.Events), func(o corev1.Event) string { return o.Namespace }),
	}
	for _, infrastructure := range list[configv1.Infrastructure](s, evidence.Infrastructures).items {
		h.infraIDs = appendNew(h.infraIDs, infrastructure.Status.InfrastructureName)
	}
	for _, machine := range h.machines.items {
		h.infraIDs = appendNew(h.infraIDs, machine.Labels[machinev1.MachineClusterIDLabel])
	}
	h.infraIDs = slices.DeleteFunc(h.infraIDs, func(id string) bool { return id == "" })
	return h
}

// InstancesOfInterest returns the infra IDs and instance IDs to ask EC2 about, for a triage of this snapshot.
func InstancesOfInterest(snapshot *evidence.Snapshot) (infraIDs, instanceIDs []string) {
	h := newHub(Evidence{Hub: snapshot})
	infraIDs, instanceIDs = h.infraIDs, h.ownInstanceIDs()
	for _, c := range h.hosted() {
		infraIDs, instanceIDs = append(infraIDs, c.Spec.InfraID), append(instanceIDs, c.instanceIDs()...)
	}
	return infraIDs, instanceIDs
}

func (h *hub) ownInstanceIDs() (ids []string) {
	for _, machine := range h.machines.items {
		if machine.Spec.ProviderID != nil {
			ids = append(ids, aws.InstanceID(*machine.Spec.ProviderID))
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// outlasts reports whether the latest of some times is further back than the triage's patience.
func (h *hub) outlasts(times ...metav1.Time) bool { return h.age(times...) >= h.Patience }

func (h *hub) age(times ...metav1.Time) time.Duration {
	return h.now.Sub(slices.MaxFunc(times, func(a, b metav1.Time) int { return a.Compare(b.Time) }).Time)
}

// cluster is one hosted cluster on the hub.
type cluster struct {
	hyperv1.HostedCluster
	hub *hub
	// controlPlane is the namespace of its pods and Machines.
	controlPlane string
}

func (h *hub) hosted() []cluster {
	clusters := make([]cluster, len(h.clusters.items))
	for i, c := range h.clusters.items {
		clusters[i] = cluster{c, h, hypershift.ControlPlaneNamespace(&c)}
	}
	return clusters
}

func (c cluster) condition(conditionType hyperv1.ConditionType) metav1.Condition {
	return condition(c.Status.Conditions, string(conditionType))
}

func (c cluster) instanceIDs() (ids []string) {
	for _, w := range c.hub.workers(c.controlPlane).items {
		if id := aws.InstanceID(w.Spec.ProviderID); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}
