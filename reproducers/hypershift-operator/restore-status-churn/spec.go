// Package restorechurn reproduces a loop of status writes during a restore.
package restorechurn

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

const (
	restored = `{metadata: {annotations: {hypershift.openshift.io/restored-from-backup: "true"}}}`
	restore  = "HostedClusterRestoredFromBackup"
)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster, plane := hub.Object("HostedCluster", "demo"), hypershift.InControlPlane(hub, "HostedControlPlane", "demo")
	Eventually(plane.Get).Should(match.Exist())
	hypershift.AwaitPass(ctx, hub)
	r.Control("the cluster still shows what its control plane says of the restore", cluster.Get,
		match.Condition(restore, "False"), func() { hypershift.Report(ctx, hub, "False", restore) })

	By("marking the cluster as restored, before its control plane has said anything of that")
	Expect(cluster.Patch(ctx, restored)).To(Succeed())

	hypershift.OncePassed(ctx, r, hub)
	return r.ComesToRest(ctx)
}
