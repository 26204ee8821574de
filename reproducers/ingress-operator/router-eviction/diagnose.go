package router

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/internal/shell"
)

const (
	// recent is many cycles of the loop, even once the recorder throttles its events to one in five minutes.
	recent = time.Hour
	// combined starts the one event that a recorder keeps updating after ten different messages. In a long loop, the
	// others expire.
	combined = "(combined from similar events)"
)

var (
	evicting   = regexp.MustCompile(`evicting pod/([a-z0-9][-.a-z0-9]*)`)
	guestKinds = []evidence.Kind{
		evidence.Pods, evidence.Deployments, evidence.Events, evidence.Nodes, evidence.Infrastructures,
	}
)

var _ = diagnosis.Register(record, slices.Concat(guestKinds, []evidence.Kind{evidence.HostedClusters}), diagnose)

func diagnose(ctx context.Context, e diagnosis.Evidence) []diagnosis.Finding {
	snapshot := e.Collect(ctx, slices.Concat(evidence.In(apis.IngressNamespace, evidence.Pods, evidence.Deployments),
		evidence.In(apis.IngressOperatorNamespace, evidence.Events),
		evidence.In("", evidence.Nodes, evidence.Infrastructures))...)
	own := diagnoseRouters(snapshot)
	// A guest is known by its infra ID, or by its folder in a dump.
	own.Aliases = []string{path.Base(e.Name)}
	infrastructures, _ := evidence.List[configv1.Infrastructure](snapshot, evidence.Infrastructures)
	for _, infrastructure := range infrastructures {
		own.Aliases = append(own.Aliases, infrastructure.Status.InfrastructureName)
	}
	findings := []diagnosis.Finding{own}
	// A hub's own routers must not pass for those of its guests.
	clusters, _ := evidence.List[hyperv1.HostedCluster](e.Collect(ctx, evidence.In("", evidence.HostedClusters)...),
		evidence.HostedClusters)
	for _, c := range clusters {
		if c.Spec.InfrastructureAvailabilityPolicy != hyperv1.HighlyAvailable {
			f := diagnosis.Found(diagnosis.Unknown,
				"Its infrastructure is SingleReplica, and only the guest shows how many routers it has.")
			f.Subject, f.NotCovered = "HostedCluster "+c.Namespace+"/"+c.Name, true
			f.Aliases = []string{c.Spec.InfraID, "hostedcluster-" + c.Name}
			f.Collect = []string{
				fmt.Sprintf("hypershift dump cluster --namespace %s --name %s --dump-guest-cluster --artifact-dir dump",
					shell.Word(c.Namespace), shell.Word(c.Name)),
			}
			findings = append(findings, f)
		}
	}
	return findings
}

func diagnoseRouters(s *evidence.Snapshot) diagnosis.Finding {
	pods, err := evidence.List[corev1.Pod](s, evidence.Pods)
	if err != nil {
		return diagnosis.LackingSubjects(err, guestKinds...)
	}
	routers := slices.DeleteFunc(pods, func(p corev1.Pod) bool {
		return !isRouter(p) || p.Status.Phase == corev1.PodFailed || p.Status.Phase == corev1.PodSucceeded
	})
	staying := slices.DeleteFunc(slices.Clone(routers), func(p corev1.Pod) bool { return p.DeletionTimestamp != nil })
	events, eventsErr := evidence.List[corev1.Event](s, evidence.Events)
	victims, many := recentVictims(events, staying, s.Now)
	wanted, template, certain := wantedRouters(s, staying)
	switch {
	case !certain && wanted <= 1, wanted > 1 && len(routers) == 0:
		f := diagnosis.Found(diagnosis.Unknown, "The evidence lacks the default router's pods or its Deployment.")
		f.Collect = []string{diagnosis.Command(evidence.Deployments), diagnosis.Command(evidence.Pods)}
		// Pods of other namespaces were collected for some other question.
		f.NotCovered = wanted == 0 && len(victims) == 0
		return f
	case wanted == 0:
		return diagnosis.Found(diagnosis.Absent, "The cluster runs no default router.").
			RestingOn(evidence.In(apis.IngressNamespace, evidence.Deployments)...)
	case wanted == 1:
		return diagnosis.Found(diagnosis.Absent,
			"The default IngressController has one router, and the evictor needs two.").RestingOn()
	}
	// A victim on its way out still shows where the survivor's twin was put.
	_, nodesErr := evidence.List[corev1.Node](s, evidence.Nodes)
	blurred := errors.Is(nodesErr, evidence.ErrAmbiguous) ||
		slices.ContainsFunc(routers, func(p corev1.Pod) bool { return diagnosis.Obfuscated(p.Spec.NodeName) })
	sharing := slices.ContainsFunc(staying, func(a corev1.Pod) bool {
		return slices.ContainsFunc(routers, func(b corev1.Pod) bool { return together(a, b) })
	})
	var f diagnosis.Finding
	switch apart := keptApart(s, template, wanted); {
	case sharing && blurred && apart != "":
		return diagnosis.Found(diagnosis.Absent, "Obfuscation has made the nodes' names equal, but %s.", apart).
			RestingOn()
	case sharing && blurred:
		f = diagnosis.Found(diagnosis.Unknown, "Obfuscation has made the nodes' names equal, so the evidence cannot "+
			"show whether routers share one. "+
			"Use must-gather-clean's replacementType Consistent, which keeps them apart.")
		f.Collect = []string{diagnosis.Command(evidence.Nodes), diagnosis.Command(evidence.Pods)}
	case sharing && (many || len(victims) >= loopVictims):
		f = diagnosis.Found(diagnosis.Present,
			"Events of the last hour name %d evicted routers that are gone, and routers still share a node.",
			len(victims))
		if many {
			f.Reason += " One event stands for ten or more evictions."
		}
	case sharing && eventsErr != nil && !errors.Is(eventsErr, evidence.ErrNotCollected):
		f = diagnosis.Lacking(eventsErr)
	case sharing:
		f = diagnosis.Found(diagnosis.AtRisk,
			"Routers share a node, so the ingress operator will evict one. Recent events name %d victims that are "+
				"gone, and a loop takes %d.", len(victims), loopVictims)
		if f.Collect = diagnosis.CommandsFor(eventsErr); eventsErr != nil {
			f.Reason = "Routers share a node, so the ingress operator will evict one. Its events, " +
				"which would show a loop, were not collected."
		}
	case apart != "":
		f = diagnosis.Found(diagnosis.Absent, "No two of the %d routers share a node, and %s.", wanted, apart)
		if certain && len(staying) >= wanted {
			return f.RestingOn()
		}
		return f.RestingOn(evidence.In(apis.IngressNamespace, evidence.Pods)...)
	default:
		f = diagnosis.Found(diagnosis.AtRisk,
			"No two of the %d routers share a node now, but they are placed as for SingleReplica infrastructure, "+
				"with nothing to keep them apart.", wanted)
	}
	for _, pod := range routers {
		f.Objects = append(f.Objects, fmt.Sprintf("Pod %s on %s", pod.Name, nodesOf([]corev1.Pod{pod})[0]))
	}
	for _, name := range victims {
		f.Objects = append(f.Objects, "Event MalscheduledPod: evicting "+name)
	}
	return f
}

// wantedRouters asks the Deployment. Without it, it goes by the pods, which is not certain.
func wantedRouters(s *evidence.Snapshot, staying []corev1.Pod) (count int, template corev1.PodSpec, certain bool) {
	deployments, err := evidence.List[appsv1.Deployment](s, evidence.Deployments)
	i := slices.IndexFunc(deployments, func(d appsv1.Deployment) bool { return d.Name == deploymentKey.Name })
	if i >= 0 {
		return int(ptr.Deref(deployments[i].Spec.Replicas, 1)), deployments[i].Spec.Template.Spec, true
	}
	if len(staying) == 0 {
		return 0, corev1.PodSpec{}, err == nil
	}
	return len(staying), slices.MaxFunc(staying,
		func(a, b corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) }).Spec, false
}

// recentVictims counts pods, not events: one eviction is often reported twice, and a reported one may have been
// refused.
func recentVictims(events []corev1.Event, staying []corev1.Pod, now time.Time) (names []string, many bool) {
	victims := map[string]bool{}
	for _, event := range events {
		match := evicting.FindStringSubmatch(event.Message)
		if event.Reason != "MalscheduledPod" || match == nil || now.Sub(kube.LastSeen(event)) > recent ||
			slices.ContainsFunc(staying, func(p corev1.Pod) bool { return p.Name == match[1] }) {
			continue
		}
		victims[match[1]], many = true, many || strings.HasPrefix(event.Message, combined)
	}
	return slices.Sorted(maps.Keys(victims)), many
}

// keptApart says what does, or is empty.
func keptApart(s *evidence.Snapshot, router corev1.PodSpec, wanted int) string {
	infrastructures, _ := evidence.List[configv1.Infrastructure](s, evidence.Infrastructures)
	switch affinity := ptr.Deref(router.Affinity, corev1.Affinity{}); {
	case affinity.PodAntiAffinity != nil &&
		len(affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0:
		return "anti-affinity keeps them apart"
	case router.HostNetwork:
		return "their ports on the host keep them apart"
	case len(infrastructures) > 0 &&
		infrastructures[0].Status.InfrastructureTopology == configv1.HighlyAvailableTopologyMode:
		return "the infrastructure is HighlyAvailable"
	case len(router.TopologySpreadConstraints) > 0 && zonesFor(s, router) >= wanted:
		return "each has a zone to itself"
	}
	return ""
}

func zonesFor(s *evidence.Snapshot, router corev1.PodSpec) int {
	nodes, _ := evidence.List[corev1.Node](s, evidence.Nodes)
	zones := map[string]bool{}
	for _, node := range nodes {
		selected := kube.NodeUsable(node) &&
			labels.SelectorFromValidatedSet(router.NodeSelector).Matches(labels.Set(node.Labels))
		if zone := node.Labels[corev1.LabelTopologyZone]; selected && zone != "" {
			zones[zone] = true
		}
	}
	return len(zones)
}
