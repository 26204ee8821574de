package match

import (
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	policyv1 "k8s.io/api/policy/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/internal/subject"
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

func TestASentenceSaysWhatWasFoundAndWhatWasWanted(t *testing.T) {
	object := &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Replicas: new(int32(2))}}
	object.Name, object.Finalizers = "demo", []string{"a", "b"}
	object.Status.Conditions = []appsv1.DeploymentCondition{{Type: "Available", Status: "True", Reason: "Enough"}}
	for want, matcher := range map[string]OmegaMatcher{
		"spec.replicas is 2, as it should be 2":               Field("spec.replicas", 2),
		"spec.replicas is 2, and should be 3":                 Field("spec.replicas", 3),
		"spec.paused is not set, and should be true":          Field("spec.paused", true),
		"spec.replicas is 2, and should be > 2":               Field("spec.replicas", BeNumerically(">", 2)),
		"Available is True (Enough), and should not be True":  Not(Condition("Available", "True")),
		"Available is True (Enough), and should be True (No)": Condition("Available", "True", "No"),
		"it is there, as it should be there":                  Exist(),
		"Name is demo, as it should equal demo":               HaveField("Name", "demo"),
		"spec.replicas is 2, and should be 1 or be 3": Or(
			Field("spec.replicas", 1), Field("spec.replicas", 3)),
		"it is there and spec.replicas is 2; it should be there and spec.replicas should be 1": And(
			Exist(), Field("spec.replicas", 1)),
	} {
		NewWithT(t).Expect(Sentence(matcher, object)).To(Equal(want))
	}
	g := NewWithT(t)
	g.Expect(Sentence(Field("metadata.name", Not(BeEmpty())), object)).
		To(Equal("metadata.name is demo, which is right, since it should not be empty"))
	g.Expect(Sentence(Exist(), nil)).To(Equal("it is absent, and should be there"))
	g.Expect(Sentence(Field("spec.size", 1), nil)).To(Equal("it is absent, and should have spec.size"))
	g.Expect(Sentence(ConsistOf("a", "b"), []string{"a"})).To(Equal(`it is ["a"], and should consist of ["a", "b"]`))
	g.Expect(Sentence(BeEmpty(), []string{"ingress_controller_aws_nlb_active", "b"})).
		To(Equal(`it is ["ingress_controller_aws_nlb_active", "b"], and should be empty`))
	g.Expect(Sentence(BeEmpty(), []string(nil))).To(Equal(`it is empty, as it should be empty`))
	g.Expect(Sentence(BeNil(), nil)).To(Equal("it is absent, as it should be absent"))
	g.Expect(Sentence(BeNil(), &appsv1.Deployment{})).To(Equal("it is there, and should be absent"))
}

func TestAPathIsCheckedAgainstTheCRD(t *testing.T) {
	widget := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "example.com/v1", "kind": "Widget"}}
	var schema apiextensionsv1.JSONSchemaProps
	NewWithT(t).Expect(yaml.Unmarshal([]byte(`{properties: {spec: {properties: {size: {},
		free: {x-kubernetes-preserve-unknown-fields: true},
		byName: {additionalProperties: {properties: {size: {}}}}}}}}`), &schema)).To(Succeed())
	subject.SetSchema(widget.GroupVersionKind(), &schema)
	for path, known := range map[string]bool{
		"spec.size": true, "spec.free.any.thing": true, "spec.byName[a.b].size": true, "metadata.labels[a]": true,
		"kind": true, "spec.sise": false, "status.size": false, "spec.byName.a.sise": false, "metadata.lables": false,
	} {
		_, err := Field(path, nil).Match(widget)
		NewWithT(t).Expect(err == nil).To(Equal(known), "%s: %v", path, err)
	}
}
