// Package silentupgrade reproduces an upgrade that an operator does not report.
package silentupgrade

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	operator := hub.Object("ClusterOperator", "cluster-autoscaler")
	Eventually(operator.Get).Should(match.Condition("Progressing", "False"))
	before, err := operator.Get(ctx)
	Expect(err).To(Succeed())
	old := version.MustParse(before.(*configv1.ClusterOperator).Status.Versions[0].Version)
	next := old.WithMinor(old.Minor() + 1).String()
	upgraded := spec.Settings{Env: []string{"RELEASE_VERSION=" + next}}
	changes := operator.Changes(ctx)
	progressing := func(ctx context.Context) ([]string, error) {
		statuses := []string{"False"}
		states, err := changes(ctx)
		for _, state := range states {
			condition, readErr := match.ConditionOf(state, "Progressing")
			statuses, err = append(statuses, string(condition.Status)), errors.Join(err, readErr)
		}
		return slices.Compact(statuses), err
	}
	r.Control("the upgrade ends", operator.Get, match.Condition("Progressing", "False"))
	r.Control("a restart at the same version is no second upgrade", progressing,
		HaveExactElements("False", "True", "False"), func() {
			Expect(r.Component.Restart(ctx, upgraded)).To(Succeed())
			Expect(operator.PatchStatus(ctx, `{status: {relatedObjects: null}}`)).To(Succeed())
			Eventually(operator.Get).Should(match.Field("status.relatedObjects", Not(BeEmpty())))
		})

	By("restarting the operator at the next minor version")
	Expect(hub.Object("FeatureGate", "cluster").PatchStatus(ctx,
		fmt.Sprintf(`{status: {featureGates: [{version: %q}, {version: %q}]}}`, old, next))).To(Succeed())
	Expect(r.Component.Restart(ctx, upgraded)).To(Succeed())

	r.Once(ctx, "the operator reports the new version", operator.Get,
		match.Field("status.versions", ContainElement(HaveKeyWithValue("version", next))))
	return r.Should(ctx, "it has been Progressing", progressing, ContainElement("True"))
}
