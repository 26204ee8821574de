// Package etcdrecovery reproduces a HostedCluster that goes on reporting a failure of etcd.
package etcdrecovery

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed bug.yaml
var record []byte

//go:embed *.yaml
var fixtures embed.FS

var _ = spec.Describe(record, bare.With(fixtures, hypershift.Running, bare.Env("ENABLE_ETCD_RECOVERY=1")),
	spec.Cases[*bare.Hub]{"report": report})

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster := hub.Object("HostedCluster", "demo")
	failed := match.Condition("EtcdRecoveryActive", "False", "EtcdRecoveryJobFailed")
	Expect(cluster.Patch(ctx, `{spec: {channel: candidate}}`)).To(Succeed())
	Eventually(cluster.Get).Should(failed)

	By("bringing back etcd's third member")
	Expect(hub.Object("StatefulSet", hub.Namespace+"-demo/etcd").
		PatchStatus(ctx, `{status: {readyReplicas: 3, availableReplicas: 3}}`)).To(Succeed())
	Expect(cluster.Patch(ctx, `{spec: {channel: stable}}`)).To(Succeed())

	r.Once(ctx, "the operator has been through the cluster", cluster.Get, match.Observed("ReconciliationSucceeded"))
	return r.Should(ctx, "the cluster no longer asks for a repair", cluster.Get, Not(failed))
}
