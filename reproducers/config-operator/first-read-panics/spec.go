// Package firstread reproduces a config operator that panics at one failed request.
package firstread

import (
	"context"
	"embed"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report)

func report(ctx context.Context, r *spec.Run, _ *bare.Hub) verdict.Finding {
	r.Control("it reads its control plane again, and does not go on without", r.Component.Requests,
		WithTransform(lastRead, Equal(http.StatusOK)))

	return r.KeepsRunning(ctx, func() {
		By("starting the operator while the management cluster fails one request")
		r.Component.Fail(bare.Request{Verb: "get", Kind: "HostedControlPlane"})
		Expect(r.Component.Restart(ctx, spec.Settings{})).To(Succeed())
	}, ContainSubstring("panic: unable to get HCP: Internal error"))
}

// lastRead is the answer to the last read of the control plane.
func lastRead(requests []spec.Request) (code int) {
	for _, request := range requests {
		if request.Verb == "get" && request.Resource == "hostedcontrolplanes" {
			code = request.Code
		}
	}
	return code
}
