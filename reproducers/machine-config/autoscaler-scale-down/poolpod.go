package autoscaler

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

const (
	daemonAnnotation      = "cluster-autoscaler.kubernetes.io/daemonset-pod"
	safeToEvictAnnotation = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	safeVolumesAnnotation = "cluster-autoscaler.kubernetes.io/safe-to-evict-local-volumes"

	// A pod no longer counts this long after its deletion time and one more grace period.
	terminationSlack = 30 * time.Second
	// From 4.20, a pod of kube-system keeps its node only until it is this old.
	systemPodGrace = time.Hour
)

var disruptionBudgets = evidence.NewKind("policy", "v1", "PodDisruptionBudget", "poddisruptionbudgets")

// replacingKinds are the controllers that the autoscaler trusts to replace an evicted pod.
var replacingKinds = []string{"ReplicaSet", "ReplicationController", "StatefulSet", "Job"}

// pod is what the autoscaler goes by. A large cluster's whole pods would take hundreds of megabytes.
type pod struct {
	namespace, name string
	labels          labels.Set
	// node is nil if the snapshot lacks it.
	node                           *corev1.Node
	requests                       corev1.ResourceList
	priority                       *int32
	daemon, static                 bool
	longTerminating, claimsDevices bool
	// pinned says why it may not be evicted. One with localStorage may not if the settings say so.
	pinned       string
	localStorage bool
	placement
}

func (p *pod) String() string { return p.namespace + "/" + p.name }

// expendable reports a pod that the autoscaler does not see at all.
func (p *pod) expendable(cutoff int32) bool { return p.priority != nil && *p.priority < cutoff }

func (w workers) readPod(p *corev1.Pod) *pod {
	seconds := ptr.Deref(p.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	overdue := w.now.Add(-time.Duration(seconds)*time.Second - terminationSlack)
	safe, disposable := p.Annotations[safeToEvictAnnotation], strings.Split(p.Annotations[safeVolumesAnnotation], ",")
	return &pod{
		namespace: p.Namespace, name: p.Name, labels: p.Labels, node: w.nodes[p.Spec.NodeName],
		priority: p.Spec.Priority, pinned: w.pinned(p), placement: readPlacement(p),
		requests:        resource.PodRequests(p, resource.PodResourcesOptions{UseStatusResources: w.minor >= kube420}),
		daemon:          kube.IsDaemon(*p) || p.Annotations[daemonAnnotation] == "true",
		static:          kube.IsStatic(*p),
		longTerminating: p.DeletionTimestamp != nil && p.DeletionTimestamp.Time.Before(overdue),
		claimsDevices:   p.Spec.ResourceClaims != nil,
		localStorage: safe != "true" && slices.ContainsFunc(p.Spec.Volumes, func(v corev1.Volume) bool {
			local := v.HostPath != nil || v.EmptyDir != nil && v.EmptyDir.Medium != corev1.StorageMediumMemory
			return local && !slices.Contains(disposable, v.Name)
		}),
	}
}

// budget is a PodDisruptionBudget.
type budget struct {
	name     string
	selector labels.Selector
	spent    bool
}

// readBudgets gives them by namespace. Without them in the snapshot, no pod is known to have one.
func readBudgets(s *evidence.Snapshot) map[string][]budget {
	budgets := map[string][]budget{}
	all, _ := evidence.List[policyv1.PodDisruptionBudget](s, disruptionBudgets)
	for _, b := range all {
		if selector, err := metav1.LabelSelectorAsSelector(b.Spec.Selector); err == nil {
			budgets[b.Namespace] = append(
				budgets[b.Namespace],
				budget{b.Name, selector, b.Status.DisruptionsAllowed < 1},
			)
		}
	}
	return budgets
}

func (w workers) pinned(p *corev1.Pod) string {
	budgeted := false
	for _, b := range w.budgets[p.Namespace] {
		covered := b.selector.Matches(labels.Set(p.Labels))
		if budgeted = budgeted || covered; covered && b.spent {
			return "its PodDisruptionBudget " + b.name + " allows no disruption"
		}
	}
	switch safe, owner := p.Annotations[safeToEvictAnnotation], metav1.GetControllerOfNoCopy(p); {
	case safe == "true":
	case safe == "false":
		return "it is marked as not safe to evict"
	case owner == nil:
		return "it has no controller"
	case !slices.Contains(replacingKinds, owner.Kind):
		return "the autoscaler does not know its controller, a " + owner.Kind
	case p.Namespace == metav1.NamespaceSystem && !budgeted &&
		(w.minor < kube420 || w.now.Sub(p.CreationTimestamp.Time) <= systemPodGrace):
		return "it is a system pod without a PodDisruptionBudget"
	}
	return ""
}
