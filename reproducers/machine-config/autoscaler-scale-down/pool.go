package autoscaler

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

const (
	defaultThreshold = 0.5
	// optionPrefix starts the annotations by which a MachineSet overrides the ClusterAutoscaler.
	optionPrefix = "machine.openshift.io/autoscaling-options-"
	// pausedAnnotation takes a set out of the autoscaler's sight, whatever its value.
	pausedAnnotation = "cluster.x-k8s.io/paused"
)

// Pool is some autoscaled MachineSets, as the autoscaler sees them.
type Pool struct {
	Sets []Set
	// ScaleDown is the ClusterAutoscaler's section, and Threshold the fraction that it comes to.
	ScaleDown apis.ScaleDown
	Threshold float64
	// IgnoresDaemonSets reports that their requests count for nothing.
	IgnoresDaemonSets bool

	rules   rules
	limits  apis.ResourceLimits
	workers workers
}

// Set is one MachineSet with bounds.
type Set struct {
	Name string
	// Pool is Hive's name for the pool that the set belongs to, if any.
	Pool               string
	Min, Max, Replicas int
	Machines           int
	Nodes              []Node
	// Failure is the error of a Machine that the cloud refused.
	Failure string
	// Grown is when its newest Machine was made, and Leaving reports one that is being deleted.
	Grown   time.Time
	Leaving bool
	// Unseen counts the nodes that its Machines name and the snapshot lacks.
	Unseen int
	// LeftAlone says why the autoscaler removes none of its nodes for now, or is empty.
	LeftAlone string
	// Options are its own settings, by their names after optionPrefix.
	Options map[string]string
}

// ReadPool returns every autoscaled MachineSet of a snapshot.
func ReadPool(s *evidence.Snapshot) (Pool, error) {
	sets, setsErr := evidence.List[machinev1.MachineSet](s, evidence.MachineSets)
	machines, machinesErr := evidence.List[machinev1.Machine](s, evidence.Machines)
	w, workersErr := readWorkers(s)
	autoscalers, autoscalersErr := evidence.List[apis.ClusterAutoscaler](s, evidence.ClusterAutoscalers)
	if err := errors.Join(setsErr, machinesErr, workersErr, autoscalersErr); err != nil {
		return Pool{}, err
	}
	// The operator starts an autoscaler for the one of this name only.
	settings := apis.ClusterAutoscalerSpec{ScaleDown: &apis.ScaleDown{}}
	if i := slices.IndexFunc(autoscalers, func(a apis.ClusterAutoscaler) bool { return a.Name == "default" }); i >= 0 {
		settings = autoscalers[i].Spec
	}
	pool, err := newPool(settings)
	if err != nil {
		return Pool{}, err
	}
	pool.workers = w
	for _, ms := range sets {
		set, autoscaled := newSet(ms)
		if !autoscaled {
			continue
		}
		for _, machine := range machines {
			if machine.Namespace == ms.Namespace && setOf(machine) == ms.Name {
				set.Failure = cmp.Or(set.Failure, ptr.Deref(machine.Status.ErrorMessage, ""))
				set.add(machine.ObjectMeta, machine.Status.NodeRef, w, pool.rules)
			}
		}
		pool.Sets = append(pool.Sets, set)
	}
	return pool, nil
}

func newPool(settings apis.ClusterAutoscalerSpec) (Pool, error) {
	r := rules{
		threshold: defaultThreshold, gpuThreshold: defaultThreshold,
		priorityCutoff:   ptr.Deref(settings.PodPriorityThreshold, defaultPriorityCutoff),
		ignoreDaemonSets: ptr.Deref(settings.IgnoreDaemonsetsUtilization, false),
		keepLocalStorage: ptr.Deref(settings.SkipNodesWithLocalStorage, true),
	}
	down := settings.ScaleDownInEffect()
	if down.UtilizationThreshold != "" {
		var err error
		if r.threshold, err = strconv.ParseFloat(down.UtilizationThreshold, 64); err != nil {
			return Pool{}, fmt.Errorf("the ClusterAutoscaler's utilizationThreshold: %w", err)
		}
	}
	return Pool{
		ScaleDown: down, Threshold: r.threshold, IgnoresDaemonSets: r.ignoreDaemonSets,
		rules: r, limits: settings.ResourceLimits,
	}, nil
}

// newSet also reports whether the autoscaler accepts the set's bounds. A missing one is zero.
func newSet(ms machinev1.MachineSet) (Set, bool) {
	set := Set{Name: ms.Name, Pool: ms.Labels[apis.MachinePoolLabel], Replicas: int(ptr.Deref(ms.Spec.Replicas, 1))}
	set.Options = map[string]string{}
	for key, value := range ms.Annotations {
		if name, found := strings.CutPrefix(key, optionPrefix); found {
			set.Options[name] = strings.ToLower(value)
		}
	}
	if _, paused := ms.Annotations[pausedAnnotation]; paused {
		set.LeftAlone = "the autoscaler leaves out MachineSet " + ms.Name + ", which has the annotation " +
			pausedAnnotation
	}
	set.Leaving = ms.DeletionTimestamp != nil
	var minErr, maxErr error
	set.Min, minErr = strconv.Atoi(cmp.Or(ms.Annotations[apis.MinSizeAnnotation], "0"))
	set.Max, maxErr = strconv.Atoi(ms.Annotations[apis.MaxSizeAnnotation])
	return set, minErr == nil && maxErr == nil && set.Min >= 0 && set.Max >= max(set.Min, 1)
}

// setOf is the name of a Machine's set, or empty.
func setOf(machine machinev1.Machine) string {
	if owner := metav1.GetControllerOfNoCopy(&machine); owner != nil && owner.Kind == evidence.MachineSets.Kind {
		return owner.Name
	}
	return ""
}

// The options of a set that bear on scaling down. The autoscaler passes over a value that it cannot read.
const (
	thresholdOption    = "scaledownutilizationthreshold"
	gpuThresholdOption = "scaledowngpuutilizationthreshold"
	unneededOption     = "scaledownunneededtime"
)

func (s Set) fraction(option string) (float64, bool) {
	value, err := strconv.ParseFloat(s.Options[option], 64)
	return value, err == nil
}

// add counts a Machine, and weighs its node.
func (s *Set) add(machine metav1.ObjectMeta, nodeRef *corev1.ObjectReference, w workers, r rules) {
	s.Machines++
	s.Leaving = s.Leaving || machine.DeletionTimestamp != nil
	if machine.CreationTimestamp.After(s.Grown) {
		s.Grown = machine.CreationTimestamp.Time
	}
	if own, set := s.fraction(thresholdOption); set {
		r.threshold = own
	}
	if own, set := s.fraction(gpuThresholdOption); set {
		r.gpuThreshold = own
	}
	switch {
	case nodeRef == nil:
	case w.nodes[nodeRef.Name] != nil:
		n := w.weigh(w.nodes[nodeRef.Name], r)
		s.Nodes, s.Leaving = append(s.Nodes, n), s.Leaving || n.Leaving
	case machine.DeletionTimestamp == nil:
		s.Unseen++
	}
}

// Only returns the sets of one Hive pool.
func (p Pool) Only(name string) Pool {
	p.Sets = slices.DeleteFunc(slices.Clone(p.Sets), func(s Set) bool { return s.Pool != name })
	return p
}

// Size is a way to count a set.
type Size func(Set) int

// Minimum counts a set's lower bound.
func Minimum(s Set) int { return s.Min }

// Maximum counts a set's upper bound.
func Maximum(s Set) int { return s.Max }

// Workers counts a set's nodes.
func Workers(s Set) int { return len(s.Nodes) }

// Total adds up the sets.
func (p Pool) Total(size Size) (total int) {
	for _, set := range p.Sets {
		total += size(set)
	}
	return total
}

// Shape reads like "10 workers [4 3 3]".
func (p Pool) Shape(size Size) string {
	counts := []int{}
	for _, set := range p.Sets {
		counts = append(counts, size(set))
	}
	return fmt.Sprintf("%d workers %v", p.Total(size), counts)
}

// Settled reports a pool with no machine on its way in or out.
func (p Pool) Settled() bool {
	return len(p.Sets) > 0 && !slices.ContainsFunc(p.Sets, func(s Set) bool {
		return s.Machines != s.Replicas || len(s.Nodes) != s.Replicas ||
			slices.ContainsFunc(s.Nodes, func(n Node) bool { return !n.Ready })
	})
}

// Failure is a clause that gives a failed Machine's error, or is empty.
func (p Pool) Failure() string {
	if i := slices.IndexFunc(p.Sets, func(s Set) bool { return s.Failure != "" }); i >= 0 {
		return "; a Machine failed: " + p.Sets[i].Failure
	}
	return ""
}

// At reports a pool that has settled at a size.
func (p Pool) At(size Size) bool { return p.Settled() && p.Shape(Workers) == p.Shape(size) }

// Nodes returns the nodes of all sets.
func (p Pool) Nodes() (nodes []Node) {
	for _, set := range p.Sets {
		nodes = append(nodes, set.Nodes...)
	}
	return nodes
}

// Spare returns the nodes of the sets that are above their minimum: the ones that the autoscaler weighs.
func (p Pool) Spare() (nodes []Node) {
	for _, set := range p.Sets {
		if set.Replicas > set.Min {
			nodes = append(nodes, set.Nodes...)
		}
	}
	return nodes
}
