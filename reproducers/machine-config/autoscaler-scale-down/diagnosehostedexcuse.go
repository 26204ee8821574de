package autoscaler

import (
	"slices"
	"strconv"
	"time"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
)

func (h hostedPool) machinesOf(pool hyperv1.NodePool) []apis.CAPIMachine {
	return slices.DeleteFunc(slices.Clone(h.machines), func(m apis.CAPIMachine) bool {
		return m.Namespace != hypershift.ControlPlaneNamespace(&h.cluster) ||
			m.Annotations[apis.NodePoolAnnotation] != pool.Namespace+"/"+pool.Name
	})
}

// grown is when any autoscaled pool of the cluster last got a Machine.
func (h hostedPool) grown() (latest time.Time) {
	for _, pool := range h.pools {
		if pool.Spec.AutoScaling == nil || pool.Spec.ClusterName != h.cluster.Name {
			continue
		}
		for _, machine := range h.machinesOf(pool) {
			if machine.CreationTimestamp.After(latest) {
				latest = machine.CreationTimestamp.Time
			}
		}
	}
	return latest
}

// leftAlone says why no node of the pool is removed for now, or is empty.
func (h hostedPool) leftAlone(guest workers) string {
	owners := map[string]bool{}
	for _, machine := range h.machinesOf(h.pool) {
		if owner := metav1.GetControllerOfNoCopy(&machine); owner != nil {
			owners[owner.Name] = true
		}
	}
	switch {
	case paused(h.pool.Spec.PausedUntil, guest.now):
		return "the autoscaler leaves out a NodePool that is paused"
	case paused(h.cluster.Spec.PausedUntil, guest.now):
		return "no Machine is removed while the HostedCluster is paused"
	case len(owners) > 1 && guest.minor >= kube419:
		return "the autoscaler leaves out a NodePool while an update replaces its Machines"
	// Only the HyperShift operator's own flags tell.
	case h.pool.Spec.AutoScaling.Min == 0 && h.pool.Status.Replicas == 1:
		return "HyperShift keeps a pool's last node unless it can scale that pool up from zero"
	}
	return ""
}

// paused reads a pausedUntil, which is a truth value or a time.
func paused(until *string, now time.Time) bool {
	if always, err := strconv.ParseBool(ptr.Deref(until, "false")); err == nil {
		return always
	}
	end, err := time.Parse(time.RFC3339, *until)
	return err == nil && now.Before(end)
}
