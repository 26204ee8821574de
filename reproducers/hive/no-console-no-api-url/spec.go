// Package consoleroute reproduces a ClusterDeployment that gets no API URL because its cluster has no console.
package consoleroute

import (
	"context"
	"embed"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/hive"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var routes = component.Kinds{Namespaced: []evidence.Kind{evidence.Routes}}

var _ = bare.Describe(files, report, hive.Installed, bare.Spoke(routes), hive.Controllers("clusterDeployment"))

const laterRoute = `{apiVersion: route.openshift.io/v1, kind: Route,
  metadata: {namespace: openshift-console, name: console},
  spec: {host: later.lab.invalid, to: {kind: Service, name: console}}}`

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster := hub.Object("ClusterDeployment", "demo")
	hasURL := match.Field("status.apiURL", HavePrefix("https://"))
	Eventually(cluster.Get).Should(hasURL)
	r.Control("a console that comes later gets its URL", cluster.Get,
		match.Field("status.webConsoleURL", "https://later.lab.invalid"), func() {
			Expect(hub.Spoke.Add(ctx, laterRoute)).To(Succeed())
			Expect(cluster.Patch(ctx, hive.DropLabel)).To(Succeed())
		})

	By("making it a newly installed cluster that has no console")
	Expect(hub.Spoke.Object("Route", "openshift-console/console").Delete(ctx)).To(Succeed())
	Expect(cluster.PatchStatus(ctx, `{status: {apiURL: null, webConsoleURL: null, installedTimestamp: null}}`)).
		To(Succeed())

	r.Once(ctx, "Hive has seen it installed", cluster.Get, match.Field("status.installedTimestamp", Not(BeEmpty())))
	if url := r.Should(ctx, "its status has the API URL", cluster.Get, hasURL); url.Verdict != verdict.NotReproduced {
		return url
	}
	// Each of Hive's own writes brings another pass.
	return r.Stays(ctx, "it has the API URL, and Hive stops asking for the Route", misses(r),
		HaveField("RouteNotFound", BeNumerically("<=", 6)))
}

type tally struct{ RouteNotFound int }

// misses counts Hive's requests for a Route that is not there. A pass that ends in a conflict is rightly repeated.
func misses(r *spec.Run) func(context.Context) (tally, error) {
	return func(ctx context.Context) (count tally, err error) {
		requests, err := r.Component.Requests(ctx)
		for _, request := range requests {
			if request.Resource == "routes" && request.Code == http.StatusNotFound {
				count.RouteNotFound++
			} else if request.Code == http.StatusConflict && count.RouteNotFound > 0 {
				count.RouteNotFound--
			}
		}
		return count, err
	}
}
