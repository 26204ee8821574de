// Package silentupgrade reproduces an upgrade that an operator does not report.
package silentupgrade

import (
	"context"
	_ "embed"
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed bug.yaml
var record []byte

var _ = spec.Describe(record, bare.With(nil), spec.Cases[*bare.Hub]{"report": report})

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	operator := hub.Object("ClusterOperator", "cluster-autoscaler")
	Eventually(operator.Get).Should(match.Condition("Progressing", "False"))
	changes := operator.Changes(ctx)
	progressing := func(ctx context.Context) (statuses []string, _ error) {
		states, err := changes(ctx)
		for _, state := range states {
			condition, readErr := match.ConditionOf(state, "Progressing")
			statuses, err = append(statuses, string(condition.Status)), errors.Join(err, readErr)
		}
		return statuses, err
	}

	By("putting back the version from before an upgrade")
	Expect(operator.PatchStatus(ctx, `{status: {versions: [{name: operator, version: 4.17.0}]}}`)).To(Succeed())

	r.Once(ctx, "the operator reports its own version", operator.Get,
		match.Field("status.versions", ContainElement(HaveKeyWithValue("version", Not(Equal("4.17.0"))))))
	return r.Should(ctx, "it has been Progressing", progressing, ContainElement("True"))
}
