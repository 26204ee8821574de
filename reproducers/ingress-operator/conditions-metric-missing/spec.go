// Package conditionmetrics reproduces a metric that is missing after a restart.
package conditionmetrics

import (
	"context"
	"embed"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, bare.BesideComponent)

// An old router is still ending. Otherwise master writes the status on every pass, which would hide the bug.
const rollingOut = `{status: {observedGeneration: 1000, replicas: 2, updatedReplicas: 1, readyReplicas: 1,
  availableReplicas: 1, conditions: [{type: Available, status: "True"}]}}`

const down = `{status: {readyReplicas: 0, availableReplicas: 0, conditions: [{type: Available, status: "False"}]}}`

var (
	ofShard    = regexp.MustCompile(`(?m)^(\w+)\{.*\bname="shard"`)
	conditions = regexp.MustCompile(`(?m)^ingress_controller_conditions\{condition="(\w+)",name="shard"\} (\S+)`)
)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	routers := hub.Object("Deployment", "openshift-ingress/router-shard")
	Eventually(routers.Get).Should(match.Exist())
	Expect(routers.PatchStatus(ctx, rollingOut)).To(Succeed())
	Eventually(hub.Object("IngressController", "shard").Get).Should(And(match.Condition("Available", "True"),
		match.Condition("Degraded", "False"), match.Condition("Progressing", "True")))
	series, values := scrape(r, ofShard), scrape(r, conditions)
	hasConditions := ContainElement("ingress_controller_conditions")
	Eventually(series).Should(hasConditions)
	r.Control("the metric says that the shard is well", values, ContainElements("Available=1", "Degraded=0"))
	r.Control("the metric follows when the routers go down", values, ContainElement("Available=0"),
		func() { Expect(routers.PatchStatus(ctx, down)).To(Succeed()) })

	By("restarting the operator")
	Expect(r.Component.Restart(ctx, spec.Settings{})).To(Succeed())

	// It sets this one later in the same pass, on every platform.
	r.Once(ctx, "it has passed over the shard", series, ContainElement("ingress_controller_aws_nlb_active"))
	return r.Should(ctx, "it reports the shard's conditions", series, hasConditions)
}

// scrape is a subject: what a pattern's groups find in each line of the metrics.
func scrape(r *spec.Run, pattern *regexp.Regexp) func(context.Context) ([]string, error) {
	return func(ctx context.Context) (all []string, _ error) {
		metrics, err := r.Component.Metrics(ctx)
		for _, found := range pattern.FindAllStringSubmatch(metrics, -1) {
			all = append(all, strings.Join(found[1:], "="))
		}
		return all, err
	}
}
