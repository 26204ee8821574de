// Package restartdegraded reproduces an operator that stops being Degraded when it restarts.
package restartdegraded

import (
	"context"
	"embed"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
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

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	operator, well := hub.Object("ClusterOperator", "cluster-autoscaler"), match.Condition("Degraded", "False")
	machines := 0
	Eventually(func(ctx context.Context) (client.Object, error) {
		machines++
		autoscaleroperator.FailMachines(ctx, hub, machines)
		return operator.Get(ctx)
	}).Should(match.Condition("Degraded", "True"))
	later := operator.Changes(ctx)
	r.Control("it is well again once the Machine API is", operator.Get, well,
		func() { autoscaleroperator.FailMachines(ctx, hub, 0) })

	By("restarting the operator while the Machine API is still Degraded")
	Expect(r.Component.Restart(ctx, spec.Settings{})).To(Succeed())
	restarted := time.Now()
	autoscaleroperator.FailMachines(ctx, hub, machines+1)

	r.Once(ctx, "the operator has checked it", r.Component.Requests,
		ContainElement(And(HaveField("Name", "machine-api"), HaveField("At", BeTemporally(">", restarted)))))
	return r.Stays(ctx, "it never says that it is not Degraded", later, Not(ContainElement(well)))
}
