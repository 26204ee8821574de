package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	operatorv1 "github.com/openshift/api/operator/v1"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/kubevirt"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func TestRouterBugReproduces(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	results := rehearsal(t, "router-eviction").exits(t, 0).verdicts(t, verdict.Reproduced, verdict.NotReproduced)
	g.Expect(results[0].Actual).To(MatchRegexp(`^[3-9] routers evicted in a row from `))
	g.Expect(results[0].Timings).To(HaveLen(2))
	g.Expect(results[0].Timings).To(HaveEach(HaveField("Compressed", true)))
	g.Expect(results[1].Reason).To(HavePrefix("The routers spread"))
	g.Expect(results[0].Assumed).To(ContainElement(ContainSubstring("as in cluster-ingress-operator f86aaea41")))
}

func reuseFlag(c *kubevirt.Cluster) string {
	return "--hypershift-reuse=" + c.Hosted.Namespace + "/" + c.Hosted.Name
}

func TestRouterOnAReusedCluster(t *testing.T) {
	t.Parallel()
	h := sharedLab(t)
	cluster := standing(t, h, "4.20.10", kubevirt.New, func(*kubevirt.Cluster) {})
	var nodes corev1.NodeList
	must(t, cluster.Guest.List(t.Context(), &nodes))

	t.Run("every patch is restored", func(t *testing.T) {
		g := NewWithT(t)
		run := h.run(t, "--focus", "router", reuseFlag(cluster)).exits(t, 0)
		run.verdicts(t, verdict.Reproduced, verdict.NotReproduced)
		controller := &operatorv1.IngressController{
			ObjectMeta: metav1.ObjectMeta{Namespace: apis.IngressOperatorNamespace, Name: apis.DefaultIngress},
		}
		must(t, cluster.Guest.Refresh(t.Context(), controller))
		must(t, h.Refresh(t.Context(), cluster.Hosted))
		g.Expect(controller.Spec.Replicas).To(HaveValue(BeEquivalentTo(1)))
		g.Expect(cluster.Hosted.Spec.InfrastructureAvailabilityPolicy).To(Equal(hyperv1.SingleReplica))
		g.Expect(len(controller.Annotations) + len(cluster.Hosted.Annotations)).To(BeZero())
		holdsNothingOf(t, cluster.Guest, run.namespace(t))
	})
	t.Run("nodes in different zones", func(t *testing.T) {
		for i := range nodes.Items {
			node := &nodes.Items[i]
			must(t, cluster.Guest.Patch(t.Context(), node,
				func() { node.Labels[corev1.LabelTopologyZone] = fmt.Sprint("zone-", i) }))
		}
		h.run(t, "--focus", routerReport, reuseFlag(cluster)).
			inconclusive(t, verdict.Precondition, "its workers are in the zones")
	})
	t.Run("highly available", func(t *testing.T) {
		must(t, h.Unrecorded.Patch(t.Context(), cluster.Hosted, client.RawPatch(types.MergePatchType,
			[]byte(`{"spec": {"infrastructureAvailabilityPolicy": "HighlyAvailable"}}`))))
		routers := &appsv1.Deployment{
			ObjectMeta: metav1.ObjectMeta{Namespace: apis.IngressNamespace, Name: "router-" + apis.DefaultIngress},
		}
		eventually(t, "the routers to roll out", func(ctx context.Context) error {
			err := cluster.Guest.Refresh(ctx, routers)
			affinity, status := routers.Spec.Template.Spec.Affinity, routers.Status
			if affinity == nil || affinity.PodAntiAffinity == nil || status.ObservedGeneration != routers.Generation ||
				status.UpdatedReplicas != status.Replicas {
				return errors.Join(err, fmt.Errorf("they have %v, and %+v", affinity, status))
			}
			return err
		})
		h.run(t, "--focus", routerReport, reuseFlag(cluster)).
			inconclusive(t, verdict.Precondition, "it is HighlyAvailable")
	})
	t.Run("one usable node", func(t *testing.T) {
		node := &nodes.Items[0]
		must(t, cluster.Guest.Patch(t.Context(), node, func() { node.Spec.Unschedulable = true }))
		h.run(t, "--focus", routerReport, reuseFlag(cluster), "--timeouts-rollout", "5s").
			inconclusive(t, verdict.Precondition, "1 of 2 nodes are Ready and schedulable")
	})
}
