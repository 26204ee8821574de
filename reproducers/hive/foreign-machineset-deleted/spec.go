// Package foreignmachineset reproduces Hive's deleting a MachineSet that somebody else made.
package foreignmachineset

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/hive"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, hive.Installed)

const surplusSet = `{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet,
  metadata: {namespace: openshift-machine-api, name: surplus, labels: {hive.openshift.io/machine-pool: worker}},
  spec: {replicas: 1, template: {spec: {providerSpec: {value: {apiVersion: machine.openshift.io/v1beta1,
    kind: AWSMachineProviderConfig, placement: {availabilityZone: us-east-1b}}}}}}}`

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	pool := hub.Object("MachinePool", "demo-worker")
	own := hub.Spoke.Object("MachineSet", "openshift-machine-api/demo-x7k2-worker-us-east-1a")
	foreign := hub.Spoke.Object("MachineSet", "openshift-machine-api/demo-worker-gpu")
	Eventually(own.Get).Should(match.Field("spec.replicas", 1))
	r.Control("a surplus set of the pool's is deleted",
		hub.Spoke.Object("MachineSet", "openshift-machine-api/surplus").Get, Not(match.Exist()), func() {
			Expect(hub.Spoke.Add(ctx, surplusSet)).To(Succeed())
			Expect(pool.Patch(ctx, `{spec: {replicas: 3}}`)).To(Succeed())
		})

	By("adding a MachineSet of the user's own to the spoke, and scaling the pool")
	Expect(hub.Spoke.Add(ctx, `{apiVersion: machine.openshift.io/v1beta1, kind: MachineSet, spec: {replicas: 1},
		metadata: {namespace: openshift-machine-api, name: demo-worker-gpu,
		labels: {hive.openshift.io/managed: "true"}}}`)).To(Succeed())
	Expect(pool.Patch(ctx, `{spec: {replicas: 2}}`)).To(Succeed())

	r.Once(ctx, "Hive has scaled its own MachineSet", own.Get, match.Field("spec.replicas", 2))
	return r.Stays(ctx, "the user's MachineSet is left alone", foreign.Get, match.Exist())
}
