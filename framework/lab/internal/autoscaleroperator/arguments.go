package autoscaleroperator

import (
	"fmt"
	"runtime"

	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/apis"
)

var environment = []string{"CAPI_GROUP=machine.openshift.io", "CAPI_VERSION=v1beta1", "CAPI_SCALE_ZERO_DEFAULT_ARCH=" + runtime.GOARCH}

// labPace shortens the waits that the ClusterAutoscaler has no field for.
var labPace = []string{
	"--scan-interval=500ms", "--kube-client-qps=200", "--kube-client-burst=400",
	"--node-delete-delay-after-taint=0s", "--unremovable-node-recheck-timeout=1s",
}

const compressed = "the autoscaler scans every 500ms, not 10s, and looks at a busy node again after 1s, not 5m"

// outsideAPod replaces what the autoscaler takes from its pod: the credentials, a port of its own and a lease to wait for.
func outsideAPod(kubeconfig string) []string {
	return []string{"--kubeconfig=" + kubeconfig, "--address=127.0.0.1:0", "--leader-elect=false"}
}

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
		"--logtostderr", "--record-duplicated-events", "--cloud-provider=clusterapi", "--namespace=" + apis.MachineAPINamespace,
		"--leader-elect-lease-duration=137s", "--leader-elect-renew-deadline=107s", "--leader-elect-retry-period=26s",
		"--max-bulk-soft-taint-count=0", fmt.Sprintf("--v=%d", ptr.Deref(spec.LogVerbosity, 1)),
		"--kube-api-content-type=application/json", // 4.22's operator adds this, and every earlier autoscaler takes it
		fmt.Sprintf("--scale-down-enabled=%t", spec.ScaleDownInEffect().Enabled),
	}
	down := spec.ScaleDownInEffect()
	for _, option := range []struct{ flag, value string }{
		{"delay-after-add", down.DelayAfterAdd}, {"delay-after-delete", down.DelayAfterDelete}, {"delay-after-failure", down.DelayAfterFailure},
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
