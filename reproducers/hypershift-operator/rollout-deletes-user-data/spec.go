// Package userdata reproduces a rollout that deletes what the old virtual machines boot from.
package userdata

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

var _ = bare.Describe(files, report, hypershift.RunningOnKubeVirt)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	pool, capi := hub.Object("NodePool", "workers"), hypershift.ClusterAPIFor(hub, "workers")
	capi.BeginRollout(ctx)
	capi.SetUpToDate(ctx, 2)
	Eventually(pool.Get).Should(match.Condition("UpdatingConfig", "False"))
	userData, token := capi.Secrets(ctx)
	r.Control("the old token is set to expire", token.Get,
		match.Field("metadata.annotations", HaveKey("hypershift.openshift.io/ignition-token-expiration-timestamp")))
	capi.SetUpToDate(ctx, 0)

	By("changing the pool's configuration")
	Expect(pool.Patch(ctx, `{spec: {config: [{name: kubelet}]}}`)).To(Succeed())

	r.Once(ctx, "new workers get other user data", func(ctx context.Context) (bool, error) {
		next, _ := capi.Secrets(ctx)
		return next != userData, nil
	}, BeTrue())
	return r.Stays(ctx, "the old workers keep theirs", userData.Get, match.Exist())
}
