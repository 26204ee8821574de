package capi

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
)

// summary is a condition of a pool's that stands for one of each Machine's.
type summary struct {
	ofPool, ofMachine string
	// state ends the message. unreported is the reason of a Machine without the condition.
	state, unreported string
}

// SumUp sets AllMachinesReady and AllNodesHealthy, in the NodePool controller's words.
func SumUp(pool *hyperv1.NodePool, machines []apis.CAPIMachine) {
	for _, s := range []summary{
		{hyperv1.NodePoolAllMachinesReadyConditionType, Ready, "ready", "WaitingForInfrastructure"},
		{hyperv1.NodePoolAllNodesHealthyConditionType, NodeHealthy, "healthy", "WaitingForNodeRef"},
	} {
		s.set(pool, machines)
	}
}

func (s summary) set(pool *hyperv1.NodePool, machines []apis.CAPIMachine) {
	lines, failing := map[string][]string{}, 0
	for _, machine := range machines {
		if conditions := machine.Status.Conditions; !conditions.True(s.ofMachine) {
			reason := s.unreported
			if conditions.False(s.ofMachine) {
				reason = conditions.Get(s.ofMachine).Reason
			}
			lines[reason] = append(lines[reason], fmt.Sprintf("Machine %s: %s\n", machine.Name, reason))
			failing++
		}
	}
	switch {
	case len(machines) == 0 && ptr.Deref(pool.Spec.Replicas, 1) == 0:
		SetCondition(pool, s.ofPool, false, hyperv1.AsExpectedReason, "NodePool set to no replicas")
	case len(machines) == 0:
		SetCondition(pool, s.ofPool, false, hyperv1.NodePoolNotFoundReason, "No Machines are created")
	case failing == 0:
		SetCondition(pool, s.ofPool, true, hyperv1.AsExpectedReason, hyperv1.AllIsWellMessage)
	default:
		reasons := slices.Sorted(maps.Keys(lines))
		message := fmt.Sprintf("%d of %d machines are not %s\n", failing, len(machines), s.state)
		for _, reason := range reasons {
			message += strings.Join(slices.Sorted(slices.Values(lines[reason])), "")
		}
		SetCondition(pool, s.ofPool, false, strings.Join(reasons, ","), message)
	}
}
