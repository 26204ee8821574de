// Package awsidentity reproduces a cluster that calls its AWS identity valid when nobody knows.
package awsidentity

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

var _ = bare.Describe(files, report)

// The operator copies etcd's condition later in the same pass.
const valid, etcd = "ValidAWSIdentityProvider", "EtcdAvailable"

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster := hub.Object("HostedCluster", "demo")
	hypershift.Report(ctx, hub, "True", valid, etcd)
	Eventually(cluster.Get).Should(match.Condition(valid, "True"))
	r.Control("a broken provider is reported", cluster.Get, match.Condition(valid, "False"),
		func() { hypershift.Report(ctx, hub, "False", valid, etcd) })

	By("having the control plane report that it cannot tell")
	hypershift.Report(ctx, hub, "Unknown", valid, etcd)

	r.Once(ctx, "the operator has read that report", cluster.Get, match.Condition(etcd, "Unknown", hypershift.Reported))
	return r.Should(ctx, "the cluster cannot tell either", cluster.Get, match.Condition(valid, "Unknown"))
}
