package agents

import (
	"testing"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/ocp-repro/ocp-repro/framework/apis"
)

func TestAHostThatADyingAgentMachineBoundIsReleased(t *testing.T) {
	g := NewWithT(t)
	host := &apis.Agent{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "hosts", Name: "host-0", Labels: map[string]string{apis.ClaimLabel: "gone"},
			Annotations: map[string]string{apis.ClaimNamespaceAnnotation: "control-plane"},
		},
		Spec: apis.AgentSpec{Approved: true, ClusterDeploymentName: &apis.Reference{Name: "other"}},
	}
	hub := fake.NewClientBuilder().WithScheme(apis.Scheme).WithObjects(host).Build()
	g.Expect(release(t.Context(), hub, host)).To(Succeed())
	var stored apis.Agent
	g.Expect(hub.Get(t.Context(), client.ObjectKeyFromObject(host), &stored)).To(Succeed())
	g.Expect(stored.Spec).To(Equal(apis.AgentSpec{Approved: true}))
	g.Expect(stored.Labels).To(BeEmpty())
	g.Expect(stored.Annotations).To(BeEmpty())
}
