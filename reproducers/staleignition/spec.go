// Package staleignition reproduces a host that is left with an ignition token that no longer works.
package staleignition

import (
	"context"
	_ "embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/agent"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed bug.yaml
var record []byte

var _ = spec.Describe(record, bare.With(nil, agent.Running), spec.Cases[*bare.Hub]{"report": report})

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	agent.AddWorker(ctx, hub)
	const token = "spec.ignitionEndpointTokenReference.name"
	host := hub.Object("Agent", "host")
	Expect(host.Get(ctx)).To(match.Field(token, "agent-user-data-1"))

	By("giving the Machine new bootstrap data")
	Expect(hub.Object("Machine", "worker").Patch(ctx, `{spec: {bootstrap: {dataSecretName: user-data-2}}}`)).
		To(Succeed())

	r.Once(ctx, "the provider has made the new token", hub.Object("Secret", "agent-user-data-2").Get, match.Exist())
	return r.Should(ctx, "the host points at the new token", host.Get, match.Field(token, "agent-user-data-2"))
}
