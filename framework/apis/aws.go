package apis

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// AWSMachines are the objects of Cluster API's AWS provider that stand for instances.
var AWSMachines = evidence.NewKind("infrastructure.cluster.x-k8s.io", "v1beta2", "AWSMachine", "awsmachines")

// AWSMachine is one EC2 instance.
type AWSMachine = Object[AWSMachineSpec, AWSMachineStatus]

// AWSMachineSpec has a provider ID once the instance is launched.
type AWSMachineSpec struct {
	InstanceType string `json:"instanceType"`
	ProviderID   string `json:"providerID,omitempty"`
}

// AWSMachineStatus is ready while the instance runs.
type AWSMachineStatus struct {
	Ready         bool   `json:"ready,omitempty"`
	InstanceState string `json:"instanceState,omitempty"`
}

// AWSCluster is a cluster's infrastructure.
type AWSCluster = Object[AWSClusterSpec, struct{}]

// AWSClusterSpec places it.
type AWSClusterSpec struct {
	Region string `json:"region"`
}

// CAPIMachineDeployment is a NodePool's set of Machines.
type CAPIMachineDeployment = Object[CAPIMachineDeploymentSpec, struct{}]

// CAPIMachineDeploymentSpec selects them.
type CAPIMachineDeploymentSpec struct {
	ClusterName string               `json:"clusterName"`
	Selector    metav1.LabelSelector `json:"selector"`
}

func init() {
	register[AWSMachine](AWSMachines)
	register[AWSCluster](evidence.AWSClusters)
	register[CAPIMachineDeployment](evidence.CAPIMachineDeployments)
}
