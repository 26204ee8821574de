// Package cidrconflict reproduces a false ClusterNetworkCIDRConflict.
package cidrconflict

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

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	pool, capi := hub.Object("NodePool", "workers"), hypershift.ClusterAPIFor(hub, "workers")
	conflict := match.Condition("ClusterNetworkCIDRConflict", "True")
	Eventually(pool.Get).Should(match.Condition("AllMachinesReady", "False"))
	r.Control("a worker whose only address is in the cluster network is a conflict", pool.Get, conflict, func() {
		capi.AddMachine(ctx, "misplaced", "10.132.0.10")
		Expect(pool.Patch(ctx, `{spec: {replicas: 2}}`)).To(Succeed())
	})

	By("adding a worker that reports its own address and that of its pod network")
	// The second is OVN's management port, in the default cluster network 10.132.0.0/14.
	capi.AddMachine(ctx, "worker", "192.0.2.10", "10.132.0.2")
	Expect(pool.Patch(ctx, `{spec: {replicas: 1}}`)).To(Succeed())

	r.Once(ctx, "the pool has seen the worker", pool.Get, match.Condition("AllMachinesReady", "True"))
	return r.Stays(ctx, "the pool reports no conflict", pool.Get, Not(conflict))
}
