package match

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestMatchersTakeTypedAndUnstructuredObjects(t *testing.T) {
	g := NewWithT(t)
	typed := &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Replicas: new(int32(2))}}
	typed.Labels = map[string]string{"example.com/team": "a"}
	typed.Status.Conditions = []appsv1.DeploymentCondition{{Type: "Available", Status: "True", Reason: "Enough"}}
	fields, err := fieldsOf(typed)
	g.Expect(err).To(Succeed())
	for _, object := range []client.Object{typed, &unstructured.Unstructured{Object: fields}} {
		g.Expect(object).To(And(
			Exist(), Field("spec.replicas", 2), Not(Field("spec.replicas", 0)), Field("status.readyReplicas", 0),
			Field("metadata.labels[example.com/team]", HavePrefix("a")), Not(Field("metadata.name", HavePrefix("a"))),
			Condition("Available", "True"), Condition("Available", "True", "Enough"),
			Not(Condition("Available", "True", "En")), Not(Condition("Progressing", "True"))))
	}
	g.Expect(nil).NotTo(Or(Exist(), Field("spec.paused", false), Condition("Available", "True")))
	g.Expect(Field("spec.replics", 2).Match(typed)).Error().To(MatchError(ContainSubstring("could not find field")))
}

func TestAConditionIsObservedOnlyAtThePresentGeneration(t *testing.T) {
	g, budget := NewWithT(t), &policyv1.PodDisruptionBudget{}
	budget.Status.Conditions = []metav1.Condition{{Type: "Allowed", Status: "False", ObservedGeneration: 2}}
	budget.Generation = 2
	g.Expect(budget).To(And(Observed("Allowed"), Not(Observed("Other"))))
	budget.Generation = 3
	g.Expect(budget).NotTo(Observed("Allowed"))
	g.Expect(nil).NotTo(Observed("Allowed"))
}
