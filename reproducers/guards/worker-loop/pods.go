package workerloop

import (
	"fmt"
	"slices"
	"strings"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/ocp-repro/ocp-repro/framework/kube"
)

const crashLoopBackOff = "CrashLoopBackOff"

// podProblem is what is wrong with a pod. A later one says more about the management cluster.
type podProblem int

const (
	well podProblem = iota
	// failing has a node and does not work.
	failing
	// unsupplied lacks an image or a volume, or asks for more than any of its nodes could ever give.
	unsupplied
	unscheduled
	// stranded is on a node that is gone or not ready.
	stranded
)

// podsOf returns the pods of some components of the control plane or, with none named, of all.
func (c cluster) podsOf(components ...string) []corev1.Pod {
	return slices.DeleteFunc(slices.Clone(c.hub.pods(c.controlPlane).items), func(pod corev1.Pod) bool {
		return len(components) > 0 && !isOf(pod, components...) || pod.Status.Phase == corev1.PodSucceeded
	})
}

func isOf(pod corev1.Pod, components ...string) bool {
	return slices.Contains(components, pod.Labels["app"]) ||
		slices.Contains(components, pod.Labels[hyperv1.ControlPlaneComponentLabel])
}

// blamePods says whose fault it is that some components have been down since a time, or "" if no pod of theirs ails.
func (c cluster) blamePods(d *Diagnosis, since time.Time, components ...string) Row {
	h, worst := c.hub, well
	if err := h.pods(c.controlPlane).err; err != nil {
		d.lacks("%v", err)
	}
	for _, pod := range c.podsOf(components...) {
		if found, how := h.examine(pod); found != well {
			d.saw("pod %s %s", pod.Name, how)
			worst = max(worst, found)
		}
	}
	switch {
	case worst == well:
		return ""
	case worst == unsupplied:
		return MCNotNodes
	case worst == failing && c.sharesFailure(components):
		d.saw("most control planes on this management cluster fail in the same way")
		d.lacks("what they share: read the failing pods' logs")
		return Unknown
	case worst == failing:
		if h.nodes.err != nil {
			d.lacks("%v", h.nodes.err)
		}
		return OneControlPlane
	case h.nodesFailing(d, since) || worst == stranded:
		return MCNodeFault
	case !h.nodeHistoryKnown():
		return Unknown
	}
	d.saw("the management cluster has lost no node")
	return MCNotNodes
}

func (c cluster) sharesFailure(components []string) bool {
	all := c.hub.hosted()
	same := slices.DeleteFunc(slices.Clone(all), func(other cluster) bool {
		_, down := other.outage()
		return !down || !slices.ContainsFunc(other.podsOf(components...), func(pod corev1.Pod) bool {
			found, _ := c.hub.examine(pod)
			return found == failing
		})
	})
	return len(same) > 1 && 2*len(same) > len(all)
}

func (h *hub) examine(pod corev1.Pod) (podProblem, string) {
	if name := pod.Spec.NodeName; name != "" && len(h.nodes.items) > 0 {
		switch i := slices.IndexFunc(h.nodes.items, func(n corev1.Node) bool { return n.Name == name }); {
		case i < 0:
			return stranded, "is on node " + name + ", which is gone"
		case !kube.NodeReady(h.nodes.items[i]):
			return stranded, "is on node " + name + ", which is not ready"
		}
	}
	waiting := waitingState(pod)
	switch {
	case kube.PodReady(pod) || pod.DeletionTimestamp != nil:
		return well, ""
	case pod.Spec.NodeName == "" && pod.Status.Phase == corev1.PodPending:
		return h.examineUnscheduled(pod)
	case strings.Contains(waiting, "Image"):
		return unsupplied, "cannot get its image: " + waiting
	}
	for _, event := range h.events(pod.Namespace).items {
		if event.InvolvedObject.Name == pod.Name && event.Reason == "FailedAttachVolume" &&
			pod.Status.Phase == corev1.PodPending {
			return unsupplied, "cannot get its volume: " + oneLine(event.Message)
		}
	}
	return failing, strings.TrimSuffix("is not ready: "+waiting, ": ")
}

func (h *hub) examineUnscheduled(pod corev1.Pod) (podProblem, string) {
	how := "is Pending"
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Message != "" {
			how += ": " + oneLine(c.Message)
		}
	}
	if strings.Contains(how, "unbound immediate PersistentVolumeClaims") {
		return unsupplied, how
	}
	// No lost node explains a pod that would not fit on an empty one of any size that the cluster has.
	affinity, wanted := nodeaffinity.GetRequiredNodeAffinity(&pod), kube.Requests(pod)
	hasCandidate := slices.ContainsFunc(h.nodes.items, func(node corev1.Node) bool {
		matches, err := affinity.Match(&node)
		return err == nil && matches && kube.NodeReady(node)
	})
	if hasCandidate && !slices.ContainsFunc(h.nodes.items,
		func(node corev1.Node) bool { return wanted.Fits(kube.ResourcesOf(node.Status.Allocatable)) }) {
		return unsupplied, "asks for more than any node has, and " + how
	}
	return unscheduled, how
}

// waitingState is why a pod's containers wait, as `oc get pods` shows it.
func waitingState(pod corev1.Pod) string {
	state := func(statuses []corev1.ContainerStatus) string {
		for _, status := range statuses {
			if waiting := status.State.Waiting; waiting != nil && waiting.Reason != "PodInitializing" {
				return waiting.Reason
			}
			// Between two back-offs, a crash-looping container shows as terminated.
			if ended := status.State.Terminated; ended != nil && ended.ExitCode != 0 && status.RestartCount > 1 {
				return crashLoopBackOff
			}
		}
		return ""
	}
	if init := state(pod.Status.InitContainerStatuses); init != "" {
		return "Init:" + init
	}
	return state(pod.Status.ContainerStatuses)
}

// crashLoops also looks where ACM and ROSA run a hosted cluster's add-ons.
func (c cluster) crashLoops() (loops []CrashLoop) {
	outage, down := c.outage()
	apiServerDown := down && outage.apiServer
	for _, namespace := range appendNew(nil, c.controlPlane, "klusterlet-"+c.Name,
		"klusterlet-"+c.Labels["api.openshift.com/id"]) {
		for _, pod := range c.hub.pods(namespace).items {
			if state := waitingState(pod); strings.HasSuffix(state, crashLoopBackOff) {
				loops = append(loops,
					CrashLoop{namespace + "/" + pod.Name, state, apiServerDown && !isOf(pod, "kube-apiserver", "etcd")})
			}
		}
	}
	return loops
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
