package workerloop

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"

	"github.com/ocp-repro/ocp-repro/framework/aws"
)

const stateReason = "EC2's StateReason for the instances"

// reasons explains EC2's StateReason codes. launch marks those that nothing in a cluster can cause.
var reasons = map[string]struct {
	meaning string
	launch  bool
}{
	"Client.UserInitiatedShutdown": {
		"somebody called the API, such as auto-repair, an autoscaler, a person or a reaper; only CloudTrail says who",
		false,
	},
	"Client.InstanceInitiatedShutdown":    {"the operating system powered off", false},
	"Client.InternalError":                {"the launch failed, usually for the KMS key of its EBS volume", true},
	"Client.InvalidKMSKey.InvalidState":   {"the launch failed for the KMS key of its EBS volume", true},
	"Client.VolumeLimitExceeded":          {"the account is at its EBS quota", true},
	"Client.InvalidSnapshot.NotFound":     {"the image's snapshot does not exist", true},
	"Server.InsufficientInstanceCapacity": {"AWS had no capacity for the type in that zone", true},
	"Server.InternalError":                {"AWS failed", true},
	"Server.ScheduledStop":                {"AWS retired the host", false},
	"Server.SpotInstanceTermination":      {"AWS took back a spot instance", false},
	"Server.SpotInstanceShutdown":         {"AWS stopped a spot instance", false},
}

// ended goes by provider ID and, for Machines that are gone, by tag. Host names repeat between VPCs.
func (h *hub) ended(infraIDs, instanceIDs []string) []aws.Instance {
	return slices.DeleteFunc(slices.Clone(h.Instances), func(i aws.Instance) bool {
		return !i.Ended() || !slices.Contains(instanceIDs, i.ID) && !slices.ContainsFunc(infraIDs, i.OwnedBy)
	})
}

func (c cluster) endedInstances() []aws.Instance {
	return c.hub.ended([]string{c.Spec.InfraID}, c.instanceIDs())
}

// endedAtLaunch reports a Machine whose instance failed to launch, before the Machine's conditions say so.
func (c cluster) endedAtLaunch(d *Diagnosis) bool {
	for _, instance := range c.hub.ended(nil, c.instanceIDs()) {
		if reasons[instance.ReasonCode].launch {
			d.saw("worker instance %s ended with %s", instance.ID, instance.ReasonCode)
			return true
		}
	}
	return false
}

// explainLoops says why instances ended, which only EC2 knows.
func (c cluster) explainLoops(d *Diagnosis) []string {
	h := c.hub
	loops := explain("worker", c.endedInstances())
	if d.Row == MCNodeFault || d.Row == Both {
		loops = append(loops, explain("management-cluster", h.ended(h.infraIDs, h.ownInstanceIDs()))...)
	}
	switch {
	case len(loops) > 0:
		return loops
	case d.Row == Benign, d.Row == DataPlaneHosts:
		return []string{"They do not."}
	case cmp.Or(c.Spec.Platform.Type, hyperv1.AWSPlatform) != hyperv1.AWSPlatform:
		return []string{fmt.Sprintf("Unknown: the workers run on %s, and the triage reads only EC2's reasons.",
			c.Spec.Platform.Type)}
	case h.InstancesErr != nil:
		d.lacks("%s: %v", stateReason, h.InstancesErr)
	case len(h.Instances) == 0:
		d.lacks("%s: save the output of aws ec2 describe-instances within an hour of their end", stateReason)
	default:
		return []string{"EC2 lists no instance of this cluster that ended; it keeps those for about an hour."}
	}
	return []string{"Unknown without EC2's StateReason."}
}

func explain(whose string, ended []aws.Instance) (lines []string) {
	byCode := map[string][]string{}
	for _, instance := range ended {
		byCode[instance.ReasonCode] = appendNew(byCode[instance.ReasonCode], instance.ID)
	}
	for _, code := range slices.Sorted(maps.Keys(byCode)) {
		ids := slices.Sorted(slices.Values(byCode[code]))
		lines = append(lines,
			fmt.Sprintf("%s (%s) ended with %s: %s", count(len(ids), whose+" instance"), strings.Join(ids, ", "),
				cmp.Or(code, "no StateReason"), cmp.Or(reasons[code].meaning, "the triage does not know this reason")))
	}
	return lines
}
