// Package sshkey reproduces an SSH key that cannot be withdrawn.
package sshkey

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

const name = `{spec: {sshKey: {name: key}}}`

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster, plane := hub.Object("HostedCluster", "demo"), hypershift.InControlPlane(hub, "HostedControlPlane", "demo")
	copied, named := hypershift.InControlPlane(hub, "Secret", "ssh-key"), match.Field("spec.sshKey.name", "ssh-key")
	Expect(cluster.Patch(ctx, name)).To(Succeed())
	Eventually(plane.Get).Should(named)
	Eventually(copied.Get).Should(match.Exist())
	r.Control("the copy is gone too", copied.Get, BeNil())
	r.Control("a key that is named again comes back", copied.Get, match.Exist(),
		func() { Expect(cluster.Patch(ctx, name)).To(Succeed()) })

	By("taking the key off the cluster")
	Expect(cluster.Patch(ctx, `{spec: {sshKey: null}}`)).To(Succeed())

	hypershift.OncePassed(ctx, r, hub)
	return r.Should(ctx, "the control plane names no key", plane.Get, And(match.Exist(), Not(named)))
}
