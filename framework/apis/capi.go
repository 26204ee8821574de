package apis

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// The names that Cluster API and its providers agree on.
const (
	ClusterNameLabel = "cluster.x-k8s.io/cluster-name"
	// A Machine that is being deleted waits for every annotation with this prefix to go, and says so in the condition.
	PreTerminateHookPrefix    = "pre-terminate.delete.hook.machine.cluster.x-k8s.io"
	PreTerminateHookCondition = "PreTerminateDeleteHookSucceeded"
	// NodePoolAnnotation on a Machine is the NAMESPACE/NAME of its NodePool.
	NodePoolAnnotation = "hypershift.openshift.io/nodePool"
)

// ProviderCAPIKinds are what a provider reads of Cluster API. Newer ones read the same objects as v1beta2.
var ProviderCAPIKinds = []evidence.Kind{
	evidence.CAPIClusters, evidence.NewKind(evidence.CAPIClusters.Group, "v1beta2", "Cluster", "clusters"),
	evidence.CAPIMachines, evidence.NewKind(evidence.CAPIMachines.Group, "v1beta2", "Machine", "machines"),
}

// Condition is the form that Cluster API and assisted-service share.
type Condition struct {
	Type               string                 `json:"type"`
	Status             corev1.ConditionStatus `json:"status"`
	Reason             string                 `json:"reason,omitempty"`
	Message            string                 `json:"message,omitempty"`
	LastTransitionTime metav1.Time            `json:"lastTransitionTime,omitzero"`
}

// Conditions has at most one of each type.
type Conditions []Condition

// Get returns the condition of a type, or the zero Condition.
func (c Conditions) Get(conditionType string) Condition {
	if i := slices.IndexFunc(c, func(c Condition) bool { return c.Type == conditionType }); i >= 0 {
		return c[i]
	}
	return Condition{}
}

// True reports a condition that is there and True.
func (c Conditions) True(conditionType string) bool {
	return c.Get(conditionType).Status == corev1.ConditionTrue
}

// False reports a condition that is there and False.
func (c Conditions) False(conditionType string) bool {
	return c.Get(conditionType).Status == corev1.ConditionFalse
}

// Set adds or changes a condition. Its time moves only when its status does.
func (c *Conditions) Set(conditionType string, holds bool, reason, message string) {
	next := Condition{
		Type:               conditionType,
		Status:             corev1.ConditionFalse,
		Reason:             reason,
		Message:            message,
		LastTransitionTime: metav1.Now(),
	}
	if holds {
		next.Status = corev1.ConditionTrue
	}
	i := slices.IndexFunc(*c, func(c Condition) bool { return c.Type == conditionType })
	if i < 0 {
		*c = append(*c, next)
		return
	}
	if (*c)[i].Status == next.Status {
		next.LastTransitionTime = (*c)[i].LastTransitionTime
	}
	(*c)[i] = next
}

// CAPIMachine is one worker of a hosted cluster.
type CAPIMachine = Object[CAPIMachineSpec, CAPIMachineStatus]

// CAPIMachineSpec names the provider's object, and the Secret that the worker boots from.
type CAPIMachineSpec struct {
	ClusterName string `json:"clusterName"`
	Bootstrap   struct {
		DataSecretName string `json:"dataSecretName,omitempty"`
	} `json:"bootstrap"`
	InfrastructureRef CAPIReference `json:"infrastructureRef"`
	ProviderID        string        `json:"providerID,omitempty"`
}

// CAPIMachineStatus has a NodeRef once a Node with the Machine's provider ID exists.
type CAPIMachineStatus struct {
	Phase      string                  `json:"phase,omitempty"`
	NodeRef    *corev1.ObjectReference `json:"nodeRef,omitempty"`
	Conditions Conditions              `json:"conditions,omitempty"`
}

// CAPICluster ties a control plane to a provider's infrastructure.
type CAPICluster = Object[CAPIClusterSpec, struct{}]

// CAPIClusterSpec names the two.
type CAPIClusterSpec struct {
	ControlPlaneRef   CAPIReference `json:"controlPlaneRef"`
	InfrastructureRef CAPIReference `json:"infrastructureRef"`
}

// CAPIReference has the fields of both v1beta1 and v1beta2, so that one object reads rightly as either.
type CAPIReference struct {
	APIVersion string `json:"apiVersion,omitempty"`
	APIGroup   string `json:"apiGroup,omitempty"`
	Kind       string `json:"kind,omitempty"`
	Namespace  string `json:"namespace,omitempty"`
	Name       string `json:"name,omitempty"`
}

// CAPIReferenceTo refers to an object of a kind.
func CAPIReferenceTo(kind evidence.Kind, object metav1.Object) CAPIReference {
	return CAPIReference{kind.GroupVersion().String(), kind.Group, kind.Kind, object.GetNamespace(), object.GetName()}
}

func init() {
	register[CAPIMachine](evidence.CAPIMachines)
	register[CAPICluster](evidence.CAPIClusters)
}
