// Package stalerollout reproduces a NodePool that does not see the end of its rollout.
package stalerollout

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

var _ = spec.Describe(record, bare.With(fixtures, hypershift.Running), spec.Cases[*bare.Hub]{"report": report})

const (
	// What Cluster API's conversion webhook leaves on a MachineDeployment that is written in mid-rollout.
	midRollout = `{metadata: {annotations: {cluster.x-k8s.io/conversion-data: '{"spec": {"replicas": 2},
	  "status": {"observedGeneration": 1000, "replicas": 2, "availableReplicas": 1, "upToDateReplicas": 1}}'}}}`
	finished = `{status: {observedGeneration: 1000, replicas: 2, updatedReplicas: 2, availableReplicas: 2,
	  v1beta2: {upToDateReplicas: 2, availableReplicas: 2}}}`
)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	pool, machines := hub.Object("NodePool", "workers"), hub.Object("MachineDeployment", hub.Namespace+"-demo/workers")
	Eventually(machines.Get).Should(match.Exist())
	Eventually(pool.Get).Should(match.Condition("UpdatingVersion", "True"))
	Expect(machines.Patch(ctx, midRollout)).To(Succeed())

	By("finishing the rollout")
	Expect(machines.PatchStatus(ctx, finished)).To(Succeed())

	r.Once(ctx, "the pool counts both workers", pool.Get, match.Field("status.replicas", 2))
	return r.Should(ctx, "the pool has finished updating", pool.Get, match.Condition("UpdatingVersion", "False"))
}
