// Package staleignition reproduces a host that is left with an ignition token that no longer works.
package staleignition

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/agent"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, agent.Running)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	agent.AddWorker(ctx, hub)
	const token = "spec.ignitionEndpointTokenReference.name"
	host, machine := hub.Object("Agent", "host"), hub.Object("Machine", "worker")
	Expect(host.Get(ctx)).To(match.Field(token, "agent-user-data-1"))
	bootFrom := func(secret string) {
		Expect(machine.Patch(ctx, `{spec: {bootstrap: {dataSecretName: `+secret+`}}}`)).To(Succeed())
	}
	r.Control("the host is still bound", host.Get, match.Field("spec.clusterDeploymentName.name", "demo"))
	r.Control("the headers that go with the token follow too", host.Get,
		match.Field("spec.ignitionEndpointHTTPHeaders.TargetConfigVersionHash", "c3"),
		func() { bootFrom("user-data-3") })

	By("giving the Machine new bootstrap data")
	bootFrom("user-data-2")

	r.Once(ctx, "the provider has made the new token", hub.Object("Secret", "agent-user-data-2").Get, match.Exist())
	return r.Should(ctx, "the host points at the new token", host.Get, match.Field(token, "agent-user-data-2"))
}
