package component

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/ocp-repro/ocp-repro/framework/apis"
)

func TestOnlyTheProgramAnswersTheProbeOfItsClusterOperator(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	operator := &configv1.ClusterOperator{ObjectMeta: metav1.ObjectMeta{Name: "approver"}}
	api := fake.NewClientBuilder().WithScheme(apis.Scheme).WithStatusSubresource(operator).Build()
	site, probe := Site{Client: api, Name: "job", Namespace: "own"}, RestoresClusterOperator("approver")
	status := configv1.ClusterOperatorStatus{
		Conditions: []configv1.ClusterOperatorStatusCondition{
			{Type: "Available", Status: "True", LastTransitionTime: metav1.NewTime(time.Unix(1e9, 0))},
		},
		Versions:       []configv1.OperandVersion{{Name: "operator", Version: "4.21.0"}},
		RelatedObjects: []configv1.ObjectReference{{Resource: "namespaces", Name: "own"}},
	}
	read := func() { g.Expect(api.Get(ctx, client.ObjectKeyFromObject(operator), operator)).To(Succeed()) }
	program := func() {
		read()
		status.DeepCopyInto(&operator.Status)
		g.Expect(api.Status().Update(ctx, operator)).To(Succeed())
	}

	unwritten := MatchError("it has not written the ClusterOperator approver")
	g.Expect(probe(ctx, site)).Error().To(unwritten)
	g.Expect(api.Create(ctx, operator)).To(Succeed())
	g.Expect(WroteClusterOperator("approver")(ctx, site)).To(unwritten)
	program()
	g.Expect(WroteClusterOperator("approver")(ctx, site)).To(Succeed())

	for range 2 {
		g.Expect(probe(ctx, site)).Error().NotTo(HaveOccurred())
		answered, err := probe(ctx, site) // As after a restart, with the last question still open.
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(answered(ctx)).To(MatchError(ContainSubstring("has not rewritten")))
		read()
		g.Expect(operator.Status.RelatedObjects).To(HaveLen(2))
		operator.Status.RelatedObjects = operator.Status.RelatedObjects[:1]
		g.Expect(operator.Status).To(Equal(status), "all that a spec may judge is as it was")
		program()
		g.Expect(answered(ctx)).To(Succeed())
	}

	answered, err := probe(ctx, site)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(api.Delete(ctx, operator)).To(Succeed())
	g.Expect(answered(ctx)).To(unwritten, "a spec's deletion is no answer")
}
