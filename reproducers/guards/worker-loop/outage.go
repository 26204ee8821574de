package workerloop

import (
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/kube"
)

const apiServer = "kube-apiserver"

// beyondReach is how many times the largest node's memory a pod must ask for before no autoscaler can help it.
const beyondReach = 10

// outage is a control plane that is down.
type outage struct {
	symptom string
	since   time.Time
	// apiServer is false while the API server runs and something else holds the control plane back.
	apiServer bool
}

// outage returns what says most about a control plane that is down, and not merely starting.
func (c cluster) outage() (outage, bool) {
	serving := c.condition(hyperv1.KubeAPIServerAvailable).Status == metav1.ConditionTrue
	for _, conditionType := range []hyperv1.ConditionType{
		hyperv1.EtcdAvailable, hyperv1.KubeAPIServerAvailable, hyperv1.HostedClusterAvailable,
	} {
		if found := c.condition(conditionType); found.Status == metav1.ConditionFalse {
			return outage{
					"the HostedCluster has " + describe(found), found.LastTransitionTime.Time,
					conditionType != hyperv1.HostedClusterAvailable || !serving,
				}, c.completedOnce() || c.hub.outlasts(c.CreationTimestamp) ||
					slices.ContainsFunc(c.podsOf(apiServer, "etcd"), c.hub.neverFits)
		}
	}
	// The control-plane-operator writes those conditions, so they stay true when it goes down with the API server.
	if deployment := c.deployment(apiServer); serving && deployment != nil && deployment.Status.AvailableReplicas == 0 {
		stale := outage{
			"kube-apiserver has no available replica, though the HostedCluster's conditions still call it available",
			c.hub.now, true,
		}
		for _, found := range deployment.Status.Conditions {
			if found.Type == appsv1.DeploymentAvailable {
				stale.since = found.LastTransitionTime.Time
			}
		}
		return stale, true
	}
	return outage{}, false
}

func (c cluster) completedOnce() bool {
	return c.Status.Version != nil &&
		slices.ContainsFunc(c.Status.Version.History, func(h configv1.UpdateHistory) bool {
			return h.State == configv1.CompletedUpdate
		})
}

func (h *hub) neverFits(pod corev1.Pod) bool {
	return pod.Spec.NodeName == "" && len(h.nodes.items) > 0 &&
		!slices.ContainsFunc(h.nodes.items, func(node corev1.Node) bool {
			room := kube.ResourcesOf(node.Status.Allocatable).Memory
			return room == 0 || kube.Requests(pod).Memory <= beyondReach*room
		})
}

// deployment returns one of the control plane's Deployments, or nil.
func (c cluster) deployment(name string) *appsv1.Deployment {
	all := c.hub.deployments(c.controlPlane).items
	if i := slices.IndexFunc(all, func(d appsv1.Deployment) bool { return d.Name == name }); i >= 0 {
		return &all[i]
	}
	return nil
}

func (c cluster) switchedOff(component string) bool {
	deployment := c.deployment(component)
	return deployment != nil && deployment.Spec.Replicas != nil && *deployment.Spec.Replicas == 0
}
