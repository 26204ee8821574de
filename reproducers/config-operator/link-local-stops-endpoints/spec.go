// Package linklocal reproduces endpoints that are never updated because of a link-local address.
package linklocal

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/configoperator"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, configoperator.KubeVirt)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	endpoints, next := configoperator.Endpoints(hub, "a"), configoperator.Endpoints(hub, "b")
	configoperator.MoveToKubeVirt(ctx, r, hub, "machine")
	configoperator.Report(ctx, hub, "b", "10.128.0.2")
	Eventually(next).Should(ConsistOf("10.128.0.2"))
	r.Control("the order of the addresses does not matter", endpoints, ConsistOf("10.128.0.7"),
		func() { configoperator.Report(ctx, hub, "a", "10.128.0.7", "169.254.0.2") })

	By("having a Machine report a link-local address beside its own")
	configoperator.Report(ctx, hub, "a", "169.254.0.2", "10.128.0.6")
	configoperator.Report(ctx, hub, "b", "10.128.0.3")

	r.Once(ctx, "the operator has gone on to the next Machine", next, ConsistOf("10.128.0.3"))
	return r.Should(ctx, "its own address is an endpoint", endpoints, ConsistOf("10.128.0.6"))
}
