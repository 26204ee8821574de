// Package awsidentity reproduces a cluster that calls its AWS identity valid when nobody knows.
package awsidentity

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

var _ = bare.Describe(files, report)

const (
	valid   = "ValidAWSIdentityProvider"
	checked = `status: %[1]q, reason: Checked, message: Checked, lastTransitionTime: "2026-01-01T00:00:00Z"`
	// The operator copies etcd's condition later in the same pass.
	status = `{status: {conditions: [{type: ` + valid + `, ` + checked + `}, {type: EtcdAvailable, ` + checked + `}]}}`
)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster, plane := hub.Object("HostedCluster", "demo"), hypershift.InControlPlane(hub, "HostedControlPlane", "demo")
	tell := func(state string) { Expect(plane.PatchStatus(ctx, fmt.Sprintf(status, state))).To(Succeed()) }
	tell("True")
	Eventually(cluster.Get).Should(match.Condition(valid, "True"))
	r.Control("a broken provider is reported", cluster.Get, match.Condition(valid, "False"), func() { tell("False") })

	By("having the control plane report that it cannot tell")
	tell("Unknown")

	r.Once(ctx, "the operator has read that report",
		cluster.Get, match.Condition("EtcdAvailable", "Unknown", "Checked"))
	return r.Should(ctx, "the cluster cannot tell either", cluster.Get, match.Condition(valid, "Unknown"))
}
