// Package ignitionmark reproduces a restored pool that is never repaired.
package ignitionmark

import (
	"context"
	"embed"
	"fmt"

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

const restored = `{metadata: {annotations: {hypershift.openshift.io/restored-from-backup: %s}}}`

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	_, token := hypershift.ClusterAPIFor(hub, "workers").Secrets(ctx)
	// The config operator says this during a restore. Without it, restore-status-churn would show too.
	hypershift.Report(ctx, hub, "False", "HostedClusterRestoredFromBackup")
	marked := match.Field("metadata.annotations[hypershift.openshift.io/ignition-reached]", "True")
	loseToken := func(annotation string) {
		Expect(hub.Object("HostedCluster", "demo").Patch(ctx, fmt.Sprintf(restored, annotation))).To(Succeed())
		hypershift.AwaitPass(ctx, hub)
		Expect(token.Delete(ctx)).To(Succeed())
	}
	r.Control("the token of a cluster that was not restored has no mark", token.Get, And(match.Exist(), Not(marked)),
		func() { loseToken("null") })

	By("restoring the cluster without its pool's token")
	loseToken(`"true"`)

	r.Once(ctx, "the operator has made another", token.Get, match.Exist())
	return r.Should(ctx, "that is marked as used", token.Get, marked)
}
