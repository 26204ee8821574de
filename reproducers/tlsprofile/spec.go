// Package tlsprofile reproduces an operator that restarts for a TLS profile that is none of its business.
package tlsprofile

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed bug.yaml
var record []byte

//go:embed *.yaml
var fixtures embed.FS

var _ = spec.Describe(record, bare.With(fixtures, bare.BesideComponent), spec.Cases[*bare.Hub]{"report": report})

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	return r.KeepsRunning(ctx, func() {
		By("giving the cluster the Modern TLS profile, and a pool a new maximum")
		Expect(hub.Object("APIServer", "cluster").Patch(ctx,
			`{spec: {tlsSecurityProfile: {type: Modern, modern: {}}}}`)).To(Succeed())
		Expect(hub.Object("MachineAutoscaler", "workers").Patch(ctx, `{spec: {maxReplicas: 3}}`)).To(Succeed())

		r.Once(ctx, "the operator has passed on the maximum", hub.Object("MachineSet", "workers").Get,
			match.Field("metadata.annotations["+apis.MaxSizeAnnotation+"]", "3"))
	})
}
