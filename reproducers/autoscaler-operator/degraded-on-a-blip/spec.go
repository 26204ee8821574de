// Package degradedblip reproduces an operator that is Degraded as soon as its dependency is.
package degradedblip

import (
	"context"
	"embed"
	"reflect"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	configv1 "github.com/openshift/api/config/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/autoscaleroperator"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report)

func conditions(operator client.Object) []configv1.ClusterOperatorStatusCondition {
	return operator.(*configv1.ClusterOperator).Status.Conditions
}

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	operator := hub.Object("ClusterOperator", "cluster-autoscaler")
	Eventually(operator.Get).Should(match.Condition("Degraded", "False"))
	healthy, err := operator.Get(ctx)
	Expect(err).To(Succeed())
	changes := operator.Changes(ctx)
	// It is the healthy state while there is none.
	reaction := func(ctx context.Context) (client.Object, error) {
		all, err := changes(ctx)
		all = slices.DeleteFunc(all,
			func(o client.Object) bool { return reflect.DeepEqual(conditions(o), conditions(healthy)) })
		return append(all, healthy)[0], err
	}
	r.Control("a fault that lasts makes it Degraded", operator.Get, match.Condition("Degraded", "True"), func() {
		for machines := range 5 {
			autoscaleroperator.FailMachines(ctx, hub, machines+1)
		}
	})

	By("turning the Machine API's operator Degraded, until it has been checked")
	autoscaleroperator.FailMachines(ctx, hub, 1)
	r.Once(ctx, "the operator has checked it", r.Component.Requests,
		ContainElement(And(HaveField("Name", "machine-api"), HaveField("At", BeTemporally(">", time.Now())))))
	autoscaleroperator.FailMachines(ctx, hub, 0)

	return r.Stays(ctx, "its first reaction, if it has one, is not Degraded", reaction,
		match.Condition("Degraded", "False"))
}
