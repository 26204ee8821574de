// Package etcdrecovery reproduces a HostedCluster that goes on reporting a failure of etcd.
package etcdrecovery

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

//go:embed job.yaml
var failedJob string

var _ = bare.Describe(files, report, hypershift.Running, bare.Env("ENABLE_ETCD_RECOVERY=1"))

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster, etcd := hub.Object("HostedCluster", "demo"), hypershift.InControlPlane(hub, "StatefulSet", "etcd")
	failed := match.Condition("EtcdRecoveryActive", "False", "EtcdRecoveryJobFailed")
	Expect(cluster.Patch(ctx, `{spec: {channel: candidate}}`)).To(Succeed())
	Eventually(cluster.Get).Should(failed)
	r.Control("a cluster whose etcd stays down after a failed Job goes on asking for a repair", cluster.Get, failed,
		func() {
			Expect(etcd.PatchStatus(ctx, `{status: {readyReplicas: 2, availableReplicas: 2}}`)).To(Succeed())
			Expect(client.IgnoreAlreadyExists(hub.Add(ctx, failedJob))).To(Succeed())
			for _, channel := range []string{"candidate", "fast"} {
				Expect(cluster.Patch(ctx, `{spec: {channel: `+channel+`}}`)).To(Succeed())
				Eventually(cluster.Get).Should(match.Observed("ReconciliationSucceeded"))
			}
		})

	By("bringing back etcd's third member")
	Expect(etcd.PatchStatus(ctx, `{status: {readyReplicas: 3, availableReplicas: 3}}`)).To(Succeed())
	Expect(cluster.Patch(ctx, `{spec: {channel: stable}}`)).To(Succeed())

	r.Once(ctx, "the operator has been through the cluster", cluster.Get, match.Observed("ReconciliationSucceeded"))
	return r.Should(ctx, "the cluster no longer asks for a repair", cluster.Get, Not(failed))
}
