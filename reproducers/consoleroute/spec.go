// Package consoleroute reproduces a ClusterDeployment that gets no API URL because its cluster has no console.
package consoleroute

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/hive"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed bug.yaml
var record []byte

//go:embed *.yaml
var fixtures embed.FS

var routes = component.Kinds{Namespaced: []evidence.Kind{evidence.Routes}}

var _ = spec.Describe(record,
	bare.With(fixtures, hive.Installed, bare.Spoke(routes), hive.Controllers("clusterDeployment")),
	spec.Cases[*bare.Hub]{"report": report})

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster := hub.Object("ClusterDeployment", "demo")
	hasURL := match.Field("status.apiURL", HavePrefix("https://"))
	Eventually(cluster.Get).Should(hasURL)

	By("making it a newly installed cluster that has no console")
	Expect(hub.Spoke.Object("Route", "openshift-console/console").Delete(ctx)).To(Succeed())
	Expect(cluster.PatchStatus(ctx, `{status: {apiURL: null, webConsoleURL: null, installedTimestamp: null}}`)).
		To(Succeed())

	r.Once(ctx, "Hive has seen it installed", cluster.Get, match.Field("status.installedTimestamp", Not(BeEmpty())))
	return r.Should(ctx, "its status has the API URL", cluster.Get, hasURL)
}
