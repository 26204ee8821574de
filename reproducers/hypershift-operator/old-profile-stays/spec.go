// Package oldprofile reproduces a pool that is left with two performance profiles.
package oldprofile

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
	copyOf := func(name string) bare.Object { return hypershift.InControlPlane(hub, "ConfigMap", name) }
	Eventually(copyOf("old-workers").Get).Should(match.Exist())
	Eventually(copyOf("old-control").Get).Should(match.Exist())
	others, err := copyOf("old-control").Get(ctx)
	r.Must(err)
	r.Control("another pool's profile is left alone", copyOf("old-control").Get,
		match.Field("metadata.uid", others.GetUID()))

	By("giving the pool another profile")
	Expect(hub.Object("NodePool", "workers").Patch(ctx, `{spec: {tuningConfig: [{name: new}]}}`)).To(Succeed())

	r.Once(ctx, "the control plane has the new one", copyOf("new-workers").Get, match.Exist())
	return r.Should(ctx, "the old one is gone", copyOf("old-workers").Get, BeNil())
}
