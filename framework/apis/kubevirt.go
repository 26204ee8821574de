package apis

import "github.com/ocp-repro/ocp-repro/framework/evidence"

// The kinds of OpenShift Virtualization and of its Cluster API provider.
var (
	VirtualMachineInstances = evidence.NewKind("kubevirt.io", "v1", "VirtualMachineInstance", "virtualmachineinstances")
	KubevirtMachines        = evidence.NewKind("infrastructure.cluster.x-k8s.io", "v1alpha1", "KubevirtMachine",
		"kubevirtmachines")
)

// KubevirtMachine is a worker that runs as a virtual machine on the hub.
type KubevirtMachine = Object[KubevirtMachineSpec, KubevirtMachineStatus]

// KubevirtMachineSpec has the ID that the worker's Node will carry.
type KubevirtMachineSpec struct {
	ProviderID string `json:"providerID,omitempty"`
}

// KubevirtMachineStatus says whether the virtual machine runs.
type KubevirtMachineStatus struct {
	Ready bool `json:"ready,omitempty"`
}

func init() { register[KubevirtMachine](KubevirtMachines) }
