// Package noendpoint reproduces an address that is lost to a stale cache.
package noendpoint

import (
	"context"
	"embed"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/configoperator"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, configoperator.KubeVirt)

const machine = `{apiVersion: cluster.x-k8s.io/v1beta1, kind: Machine, metadata: {name: c},
  spec: {clusterName: demo, bootstrap: {}, infrastructureRef: {name: c}}}`

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	endpoints := configoperator.Endpoints(hub, "c")
	configoperator.MoveToKubeVirt(ctx, r, hub, "machine")
	configoperator.Report(ctx, hub, "a", "10.128.0.2")
	Eventually(configoperator.Endpoints(hub, "a")).Should(ConsistOf("10.128.0.2"))
	r.Control("its next address replaces that one", endpoints, ConsistOf("10.128.0.7"),
		func() { configoperator.Report(ctx, hub, "c", "10.128.0.7") })

	By("adding a Machine, which gets its address before the operator's cache has its EndpointSlice")
	lag := r.Component.Lag(bare.Request{Kind: "EndpointSlice"})
	Expect(hub.Add(ctx, machine)).To(Succeed())
	Eventually(configoperator.EndpointSlice(hub, "c").Get).Should(match.Exist())
	reported := time.Now()
	configoperator.Report(ctx, hub, "c", "10.128.0.6")

	r.Once(ctx, "the operator has tried to write it", r.Component.Writes,
		ContainElement(And(HaveField("Resource", "endpointslices"), HaveField("At", BeTemporally(">", reported)))))
	lag.Release()
	return r.Should(ctx, "its address is an endpoint", endpoints, ConsistOf("10.128.0.6"))
}
