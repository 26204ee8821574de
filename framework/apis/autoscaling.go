package apis

import (
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/utils/ptr"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// The names that the Machine API, the autoscaler and Hive agree on.
const (
	MachineAPINamespace = "openshift-machine-api"
	MinSizeAnnotation   = "machine.openshift.io/cluster-api-autoscaler-node-group-min-size"
	MaxSizeAnnotation   = "machine.openshift.io/cluster-api-autoscaler-node-group-max-size"
	MachineZoneLabel    = "machine.openshift.io/zone"
	MachinePoolLabel    = "hive.openshift.io/machine-pool"

	// The autoscaler rewrites this annotation of its status ConfigMap at the end of every loop.
	AutoscalerStatusName = "cluster-autoscaler-status"
	AutoscalerHeartbeat  = "cluster-autoscaler.kubernetes.io/last-updated"
)

// ClusterAutoscaler configures a cluster's autoscaler.
type ClusterAutoscaler = Object[ClusterAutoscalerSpec, struct{}]

// ClusterAutoscalerSpec has the fields that bear on scaling down.
type ClusterAutoscalerSpec struct {
	ScaleDown                   *ScaleDown `json:"scaleDown,omitempty"`
	PodPriorityThreshold        *int32     `json:"podPriorityThreshold,omitempty"`
	SkipNodesWithLocalStorage   *bool      `json:"skipNodesWithLocalStorage,omitempty"`
	BalanceSimilarNodeGroups    *bool      `json:"balanceSimilarNodeGroups,omitempty"`
	IgnoreDaemonsetsUtilization *bool      `json:"ignoreDaemonsetsUtilization,omitempty"`
	LogVerbosity                *int32     `json:"logVerbosity,omitempty"`

	ResourceLimits ResourceLimits `json:"resourceLimits,omitzero"`
}

// ResourceLimits bound what all the nodes of a cluster have together. Memory is in GiB.
type ResourceLimits struct {
	Cores  ResourceRange `json:"cores,omitzero"`
	Memory ResourceRange `json:"memory,omitzero"`
	GPUs   []GPULimit    `json:"gpus,omitempty"`
}

// ResourceRange is the least and the most of a resource.
type ResourceRange struct {
	Min int32 `json:"min"`
	Max int32 `json:"max"`
}

// GPULimit is the range for one type of GPU.
type GPULimit struct {
	Type          string `json:"type"`
	ResourceRange `json:",inline"`
}

// ScaleDownInEffect is on without the section: the operator then passes no flag, and that is the autoscaler's default.
func (s ClusterAutoscalerSpec) ScaleDownInEffect() ScaleDown {
	return ptr.Deref(s.ScaleDown, ScaleDown{Enabled: true})
}

// ScaleDown holds durations and a fraction as text, as the API does.
type ScaleDown struct {
	Enabled              bool   `json:"enabled"`
	DelayAfterAdd        string `json:"delayAfterAdd,omitempty"`
	DelayAfterDelete     string `json:"delayAfterDelete,omitempty"`
	DelayAfterFailure    string `json:"delayAfterFailure,omitempty"`
	UnneededTime         string `json:"unneededTime,omitempty"`
	UtilizationThreshold string `json:"utilizationThreshold,omitempty"`
}

// MachineAutoscaler gives one MachineSet its bounds.
type MachineAutoscaler = Object[MachineAutoscalerSpec, struct{}]

// MachineAutoscalerSpec names the set and its bounds.
type MachineAutoscalerSpec struct {
	MinReplicas    int32                                     `json:"minReplicas"`
	MaxReplicas    int32                                     `json:"maxReplicas"`
	ScaleTargetRef autoscalingv1.CrossVersionObjectReference `json:"scaleTargetRef"`
}

func init() {
	register[ClusterAutoscaler](evidence.ClusterAutoscalers)
	register[MachineAutoscaler](evidence.MachineAutoscalers)
}
