// Package ibmcloudzones reproduces Hive's taking every zone of IBM Cloud for the same one.
package ibmcloudzones

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/hive"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, hive.Reachable)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	pool := hub.Object("MachinePool", "demo-worker")
	Eventually(pool.Get).Should(match.Field("status.replicas", 3))
	r.Control("the last zone has its share of the replicas",
		hub.Spoke.Object("MachineSet", "openshift-machine-api/demo-x7k2-worker-3").Get, match.Field("spec.replicas", 2))

	By("scaling a pool of three zones")
	Expect(pool.Patch(ctx, `{spec: {replicas: 6}}`)).To(Succeed())

	r.Once(ctx, "Hive has scaled the pool", pool.Get, match.Field("status.replicas", 6))
	return r.Stays(ctx, "each zone has a MachineSet", names(hub.Spoke),
		ConsistOf("demo-x7k2-worker-1", "demo-x7k2-worker-2", "demo-x7k2-worker-3"))
}

func names(spoke *bare.Cluster) func(context.Context) ([]string, error) {
	return func(ctx context.Context) (names []string, err error) {
		sets, err := spoke.Objects("MachineSet")(ctx)
		for _, set := range sets {
			names = append(names, set.GetName())
		}
		return names, err
	}
}
