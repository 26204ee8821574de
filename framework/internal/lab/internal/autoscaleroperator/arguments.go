package autoscaleroperator

import (
	"fmt"

	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
)

// zoneLabels differ between node groups that are otherwise alike.
var zoneLabels = map[string][]string{
	"aws": {"topology.ebs.csi.aws.com/zone", "lifecycle", "k8s.amazonaws.com/eniConfig", "eks.amazonaws.com/nodegroup",
		"alpha.eksctl.io/nodegroup-name", "alpha.eksctl.io/instance-id", "topology.k8s.aws/zone-id"},
	"azure": {"topology.disk.csi.azure.com/zone", "agentpool", "kubernetes.azure.com/agentpool"},
	"gcp":   {"topology.gke.io/zone"},
}

// arguments derives the autoscaler's command line as the real operator does.
func arguments(spec apis.ClusterAutoscalerSpec, platform string) []string {
	args := []string{
		"--logtostderr",
		"--record-duplicated-events",
		"--cloud-provider=clusterapi",
		"--namespace=" + apis.MachineAPINamespace,
		"--leader-elect-lease-duration=137s",
		"--leader-elect-renew-deadline=107s",
		"--leader-elect-retry-period=26s",
		"--max-bulk-soft-taint-count=0",
		fmt.Sprintf("--v=%d", ptr.Deref(spec.LogVerbosity, 1)),
		"--kube-api-content-type=application/json", // 4.22's operator adds this, and every earlier autoscaler takes it
		fmt.Sprintf("--scale-down-enabled=%t", spec.ScaleDownInEffect().Enabled),
	}
	down := spec.ScaleDownInEffect()
	for _, option := range []struct{ flag, value string }{
		{"delay-after-add", down.DelayAfterAdd}, {"delay-after-delete", down.DelayAfterDelete},
		{"delay-after-failure", down.DelayAfterFailure},
		{"unneeded-time", down.UnneededTime}, {"utilization-threshold", down.UtilizationThreshold},
	} {
		if down.Enabled && option.value != "" {
			args = append(args, "--scale-down-"+option.flag+"="+option.value)
		}
	}
	if ptr.Deref(spec.BalanceSimilarNodeGroups, false) {
		args = append(args, "--balance-similar-node-groups=true")
		for _, label := range zoneLabels[platform] {
			args = append(args, "--balancing-ignore-label="+label)
		}
	}
	if ignore := spec.IgnoreDaemonsetsUtilization; ignore != nil {
		args = append(args, fmt.Sprintf("--ignore-daemonsets-utilization=%t", *ignore))
	}
	return args
}
