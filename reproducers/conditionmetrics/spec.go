// Package conditionmetrics reproduces a metric that is missing after a restart.
package conditionmetrics

import (
	"context"
	"embed"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed bug.yaml
var record []byte

//go:embed *.yaml
var fixtures embed.FS

var _ = spec.Describe(record, bare.With(fixtures, bare.BesideComponent), spec.Cases[*bare.Hub]{"report": report})

const rolledOut = `{status: {observedGeneration: 1000, replicas: 1, updatedReplicas: 1, readyReplicas: 1,
  availableReplicas: 1, conditions: [{type: Available, status: "True"}]}}`

var ofShard = regexp.MustCompile(`(?m)^(\w+)\{.*\bname="shard"`)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	routers := hub.Object("Deployment", "openshift-ingress/router-shard")
	Eventually(routers.Get).Should(match.Exist())
	Expect(routers.PatchStatus(ctx, rolledOut)).To(Succeed())
	Eventually(hub.Object("IngressController", "shard").Get).Should(And(match.Condition("Available", "True"),
		match.Condition("Degraded", "False"), match.Condition("Progressing", "False")))
	series := func(ctx context.Context) (names []string, _ error) {
		metrics, err := r.Component.Metrics(ctx)
		for _, found := range ofShard.FindAllStringSubmatch(metrics, -1) {
			names = append(names, found[1])
		}
		return names, err
	}
	hasConditions := ContainElement("ingress_controller_conditions")
	Eventually(series).Should(hasConditions)

	By("restarting the operator")
	Expect(r.Component.Restart(ctx, spec.Settings{})).To(Succeed())

	// It sets this one later in the same pass, on every platform.
	r.Once(ctx, "it has passed over the shard", series, ContainElement("ingress_controller_aws_nlb_active"))
	return r.Should(ctx, "it reports the shard's conditions", series, hasConditions)
}
