// Package supportlabel reproduces a control plane that stays in limited support.
package supportlabel

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, hypershift.Running)

const label = "api.openshift.com/limited-support"

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster, plane := hub.Object("HostedCluster", "demo"), hypershift.InControlPlane(hub, "HostedControlPlane", "demo")
	labelled := func(key string) OmegaMatcher { return match.Field("metadata.labels", HaveKey(key)) }
	Expect(cluster.Patch(ctx, `{metadata: {labels: {`+label+`: "true"}}}`)).To(Succeed())
	Eventually(plane.Get).Should(labelled(label))
	Expect(plane.Patch(ctx, `{metadata: {labels: {team: blue}}}`)).To(Succeed())
	r.Control("somebody else's label stays", plane.Get, labelled("team"))

	By("taking the cluster out of limited support")
	Expect(cluster.Patch(ctx, `{metadata: {labels: {`+label+`: null}}}`)).To(Succeed())

	hypershift.OncePassed(ctx, r, hub)
	return r.Should(ctx, "the control plane has lost the label", plane.Get, Not(labelled(label)))
}
