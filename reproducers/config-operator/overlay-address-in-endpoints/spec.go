// Package overlay reproduces endpoints that the management cluster cannot reach.
package overlay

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
	endpoints := configoperator.Endpoints(hub, "a")
	configoperator.MoveToKubeVirt(ctx, r, hub, "machine")
	configoperator.Report(ctx, hub, "a", "10.128.0.5")
	Eventually(endpoints).Should(ConsistOf("10.128.0.5"))
	r.Control("an IPv4 address counts after an IPv6 one", endpoints, ConsistOf("10.128.0.7"),
		func() { configoperator.Report(ctx, hub, "a", "2001:db8::7", "10.128.0.7") })

	By("having the Machine report a new address, and one in the guest's overlay")
	configoperator.Report(ctx, hub, "a", "10.128.0.6", "10.132.0.2")

	r.Once(ctx, "the new address is an endpoint", endpoints, ContainElement("10.128.0.6"))
	return r.Stays(ctx, "the overlay address is none", endpoints, ConsistOf("10.128.0.6"))
}
