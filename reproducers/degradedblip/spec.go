// Package degradedblip reproduces an operator that is Degraded as soon as its dependency is.
package degradedblip

import (
	"context"
	_ "embed"
	"reflect"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	configv1 "github.com/openshift/api/config/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed bug.yaml
var record []byte

var _ = spec.Describe(record, bare.With(nil), spec.Cases[*bare.Hub]{"report": report})

func conditions(operator client.Object) []configv1.ClusterOperatorStatusCondition {
	return operator.(*configv1.ClusterOperator).Status.Conditions
}

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	operator := hub.Object("ClusterOperator", "cluster-autoscaler")
	Eventually(operator.Get).Should(match.Condition("Degraded", "False"))
	healthy, err := operator.Get(ctx)
	Expect(err).To(Succeed())
	changes := operator.Changes(ctx)
	reaction := func(ctx context.Context) (client.Object, error) {
		all, err := changes(ctx)
		all = slices.DeleteFunc(all,
			func(o client.Object) bool { return reflect.DeepEqual(conditions(o), conditions(healthy)) })
		return append(all, nil)[0], err
	}

	By("turning the Machine API's operator Degraded")
	Expect(hub.Object("ClusterOperator", "machine-api").PatchStatus(ctx,
		`{status: {conditions: [{type: Available, status: "True"}, {type: Degraded, status: "True"}]}}`)).To(Succeed())

	r.Once(ctx, "the operator has changed its conditions", reaction, match.Exist())
	return r.Should(ctx, "its first reaction is not Degraded", reaction, match.Condition("Degraded", "False"))
}
