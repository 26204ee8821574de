package autoscaler

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	machinev1 "github.com/openshift/api/machine/v1beta1"
	hivev1 "github.com/openshift/hive/apis/hive/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	component "github.com/ocp-repro/ocp-repro/framework/components/autoscaler"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

const (
	// defaultDelay is the autoscaler's for both delayAfterAdd and unneededTime.
	defaultDelay = 10 * time.Minute
	// workaroundThreshold is the one that the record advises.
	workaroundThreshold = 0.6
	// machineAnnotation on a Node is the NAMESPACE/NAME of its Machine.
	machineAnnotation = "machine.openshift.io/machine"
)

var poolKinds = []evidence.Kind{
	evidence.MachineSets, evidence.Machines, evidence.ClusterAutoscalers, evidence.Nodes, evidence.Pods,
}

// finerKinds are not needed, but can show that a node would stay anyway.
var finerKinds = []evidence.Kind{resourceSlices, disruptionBudgets}

var _ = diagnosis.Register(record, slices.Concat(poolKinds, hostedKinds,
	[]evidence.Kind{evidence.MachinePools, evidence.Infrastructures, evidence.Deployments}, finerKinds), diagnose)

func diagnose(ctx context.Context, e diagnosis.Evidence) []diagnosis.Finding {
	return slices.Concat(ownPools(ctx, e), spokePools(ctx, e), hostedPools(ctx, e))
}

func ownPools(ctx context.Context, e diagnosis.Evidence) []diagnosis.Finding {
	snapshot := e.Collect(ctx, evidence.In("", evidence.MachineSets, evidence.Machines, evidence.Nodes,
		evidence.Infrastructures)...)
	sets, err := evidence.List[machinev1.MachineSet](snapshot, evidence.MachineSets)
	if len(sets) == 0 && isGuest(snapshot) {
		f := diagnosis.Found(diagnosis.Unknown,
			"It is a hosted cluster, and only its hub shows whether its pools autoscale.")
		f.NotCovered, f.Collect = true, []string{self.Name + " diagnose THIS-EVIDENCE --kubeconfig HUB-KUBECONFIG"}
		return []diagnosis.Finding{f}
	}
	if err != nil {
		return []diagnosis.Finding{diagnosis.LackingSubjects(err, poolKinds...)}
	}
	findings := []diagnosis.Finding{diagnosis.NoSubjects(evidence.MachineSets, "No MachineSet is autoscaled.")}
	if slices.ContainsFunc(sets, func(ms machinev1.MachineSet) bool {
		_, autoscaled := newSet(ms)
		return autoscaled
	}) {
		findings = diagnosePools(ctx, e)
	}
	strays := ofMissingSets(snapshot, sets)
	for i, f := range findings {
		if f.Status == diagnosis.Absent && strays != nil {
			findings[i] = diagnosis.Found(diagnosis.Unknown, "The evidence lacks the MachineSet of %s.",
				example(strays))
			findings[i].Subject = f.Subject
			findings[i].Collect = []string{
				diagnosis.Command(evidence.Machines), diagnosis.Command(evidence.MachineSets),
			}
		}
	}
	// A hub knows its spoke by the names of the MachineSets there.
	for _, set := range sets {
		findings[0].Aliases = append(findings[0].Aliases, set.Name)
	}
	return findings
}

// ofMissingSets names the workers that show the MachineSets to be incomplete.
func ofMissingSets(s *evidence.Snapshot, sets []machinev1.MachineSet) (strays []string) {
	machines, _ := evidence.List[machinev1.Machine](s, evidence.Machines)
	seen := map[string]bool{}
	for _, machine := range machines {
		seen[machine.Name] = true
		owner := setOf(machine)
		if owner != "" && machine.DeletionTimestamp == nil &&
			!slices.ContainsFunc(sets, func(ms machinev1.MachineSet) bool { return ms.Name == owner }) {
			strays = append(strays, ptr.Deref(machine.Status.NodeRef, corev1.ObjectReference{Name: machine.Name}).Name)
		}
	}
	nodes, _ := evidence.List[metav1.PartialObjectMetadata](s, evidence.Nodes)
	for _, node := range nodes {
		_, machine, found := strings.Cut(node.Annotations[machineAnnotation], "/")
		_, master := node.Labels["node-role.kubernetes.io/master"]
		// A set names its Machines after itself.
		if found && !master && !seen[machine] &&
			!slices.ContainsFunc(sets, func(ms machinev1.MachineSet) bool {
				return strings.HasPrefix(machine, ms.Name+"-")
			}) {
			strays = append(strays, node.Name)
		}
	}
	return strays
}

func diagnosePools(ctx context.Context, e diagnosis.Evidence) (findings []diagnosis.Finding) {
	snapshot := e.Collect(ctx, append(evidence.In("", slices.Concat(poolKinds, finerKinds)...),
		evidence.Query{Kind: evidence.Deployments, Namespace: apis.MachineAPINamespace})...)
	all, err := ReadPool(snapshot)
	if err != nil {
		return []diagnosis.Finding{diagnosis.Lacking(err)}
	}
	bySubject := map[string][]Set{}
	var grown time.Time
	for _, set := range all.Sets {
		if set.Grown.After(grown) && set.Min < set.Max && set.LeftAlone == "" {
			grown = set.Grown
		}
		subject := "MachineSet " + set.Name
		if set.Pool != "" {
			subject = "pool " + set.Pool
		}
		bySubject[subject] = append(bySubject[subject], set)
	}
	whole := all.newCluster(grown, deploymentIn(snapshot, component.Deployment))
	for _, subject := range slices.Sorted(maps.Keys(bySubject)) {
		pool := all
		pool.Sets = bySubject[subject]
		f := pool.diagnose(whole, e.Covers(evidence.Query{Kind: evidence.Pods}))
		if f.Subject = subject; pool.Sets[0].Pool != "" {
			// The pool may have one more set.
			f = f.RestingOn(evidence.Query{Kind: evidence.MachineSets})
		}
		findings = append(findings, f)
	}
	return findings
}

// spokePools keeps a Hive hub's own health from passing for that of its spokes.
func spokePools(ctx context.Context, e diagnosis.Evidence) (findings []diagnosis.Finding) {
	pools, _ := evidence.List[hivev1.MachinePool](e.Collect(ctx, evidence.In("", evidence.MachinePools)...),
		evidence.MachinePools)
	for _, pool := range pools {
		if pool.Spec.Autoscaling != nil {
			f := diagnosis.Found(diagnosis.Unknown,
				"The pool autoscales, and only its spoke shows whether it scales down.")
			f.Subject, f.NotCovered = "MachinePool "+pool.Namespace+"/"+pool.Name, true
			f.Collect = []string{self.Name + " diagnose --kubeconfig SPOKE-KUBECONFIG"}
			for _, set := range pool.Status.MachineSets {
				f.Aliases = append(f.Aliases, set.Name)
			}
			findings = append(findings, f)
		}
	}
	return findings
}
