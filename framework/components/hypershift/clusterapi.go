package hypershift

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/match"
)

// ClusterAPI plays that for one NodePool of the Running cluster, in whichever version the hub serves.
type ClusterAPI struct {
	hub  *bare.Hub
	pool string
}

// ClusterAPIFor names the pool.
func ClusterAPIFor(hub *bare.Hub, pool string) ClusterAPI { return ClusterAPI{hub, pool} }

// eitherVersion is for writing the fields of both v1beta1 and v1beta2: the API server drops those that it lacks.
const eitherVersion = client.FieldValidation(metav1.FieldValidationIgnore)

type fields = map[string]any

// MachineDeployment is the pool's.
func (c ClusterAPI) MachineDeployment() bare.Object {
	return InControlPlane(c.hub, evidence.CAPIMachineDeployments.Kind, c.pool)
}

// Secrets waits for the MachineDeployment, and names those with which its new workers boot.
func (c ClusterAPI) Secrets(ctx context.Context) (userData, token bare.Object) {
	name, _, _ := unstructured.NestedString(c.deployment(ctx).Object,
		"spec", "template", "spec", "bootstrap", "dataSecretName")
	return InControlPlane(c.hub, "Secret", name),
		InControlPlane(c.hub, "Secret", strings.Replace(name, "user-data-", "token-", 1))
}

// MachineTemplate is a subject for the one from which the pool's new workers are made.
func (c ClusterAPI) MachineTemplate(ctx context.Context) (client.Object, error) {
	deployment := c.object(evidence.CAPIMachineDeployments, c.pool)
	if err := c.hub.Get(ctx, client.ObjectKeyFromObject(deployment), deployment); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	named, _, _ := unstructured.NestedStringMap(deployment.Object, "spec", "template", "spec", "infrastructureRef")
	return InControlPlane(c.hub, named["kind"], named["name"]).Get(ctx)
}

// BeginRollout waits for the MachineDeployment, and makes its first MachineSet.
func (c ClusterAPI) BeginRollout(ctx context.Context) {
	of := c.deployment(ctx).Object["spec"].(fields)
	set := c.object(evidence.CAPIMachineSets, c.pool+"-1")
	set.Object["spec"] = fields{
		"clusterName": of["clusterName"], "replicas": of["replicas"], "selector": of["selector"],
		"template": of["template"],
	}
	gomega.Expect(c.hub.Create(ctx, set)).To(gomega.Succeed())
}

// SetUpToDate says that all of the pool's workers are available, and how many have its latest template. With all of
// them, the rollout has finished. That holds for the MachineDeployment's later generations too.
func (c ClusterAPI) SetUpToDate(ctx context.Context, workers int) {
	c.setUpToDate(ctx, workers, workers)
}

// SetSeeminglyFinished is SetUpToDate, except that v1beta1's own count, which can run ahead, has all the workers.
func (c ClusterAPI) SetSeeminglyFinished(ctx context.Context, workers int) {
	c.setUpToDate(ctx, workers, c.deployment(ctx).Object["spec"].(fields)["replicas"])
}

func (c ClusterAPI) setUpToDate(ctx context.Context, workers int, inV1Beta1 any) {
	deployment := c.deployment(ctx)
	all := deployment.Object["spec"].(fields)["replicas"]
	c.setStatus(ctx, deployment, fields{
		"observedGeneration": 1000, "replicas": all, "availableReplicas": all,
		"updatedReplicas": inV1Beta1, "upToDateReplicas": workers,
		"v1beta2": fields{"availableReplicas": all, "upToDateReplicas": workers},
	})
}

// AddMachine makes one that is ready, and reports these internal addresses.
func (c ClusterAPI) AddMachine(ctx context.Context, name string, addresses ...string) {
	machine := c.object(evidence.CAPIMachines, name)
	machine.Object["spec"] = fields{
		"clusterName": "demo", "bootstrap": fields{"dataSecretName": "user-data"},
		"infrastructureRef": apis.CAPIReferenceTo(apis.AgentMachines, machine),
	}
	gomega.Expect(c.hub.Create(ctx, machine, eitherVersion)).To(gomega.Succeed())
	reported := []fields{}
	for _, address := range addresses {
		reported = append(reported, fields{"type": "InternalIP", "address": address})
	}
	c.setStatus(ctx, machine, fields{"addresses": reported, "conditions": []metav1.Condition{{
		Type: "Ready", Status: metav1.ConditionTrue, Reason: "Ready", Message: "Ready",
		LastTransitionTime: metav1.Now(),
	}}})
}

func (c ClusterAPI) deployment(ctx context.Context) *unstructured.Unstructured {
	deployment := c.object(evidence.CAPIMachineDeployments, c.pool)
	gomega.Eventually(c.MachineDeployment().Get).Should(match.Exist())
	gomega.Expect(c.hub.Get(ctx, client.ObjectKeyFromObject(deployment), deployment)).To(gomega.Succeed())
	return deployment
}

// object has what Cluster API passes on from the MachineDeployment, by which the operator finds the pool.
func (c ClusterAPI) object(kind evidence.Kind, name string) *unstructured.Unstructured {
	served, err := c.hub.RESTMapper().RESTMapping(kind.GroupKind())
	gomega.Expect(err).To(gomega.Succeed())
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(served.GroupVersionKind)
	object.SetNamespace(c.hub.Namespace + "-demo")
	object.SetName(name)
	object.SetLabels(map[string]string{"cluster.x-k8s.io/deployment-name": c.pool})
	object.SetAnnotations(map[string]string{apis.NodePoolAnnotation: c.hub.Namespace + "/" + c.pool})
	return object
}

func (c ClusterAPI) setStatus(ctx context.Context, object client.Object, status fields) {
	patch, err := json.Marshal(fields{"status": status})
	gomega.Expect(err).To(gomega.Succeed())
	gomega.Expect(c.hub.Status().Patch(ctx, object, client.RawPatch(types.MergePatchType, patch), eitherVersion)).
		To(gomega.Succeed())
}
