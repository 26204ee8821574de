// Package backuplabel reproduces a cluster whose provider objects no backup takes.
package backuplabel

import (
	"context"
	_ "embed"

	. "github.com/onsi/ginkgo/v2"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/hypershift/agent"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed bug.yaml
var record []byte

var _ = spec.Describe(record, bare.With(nil, agent.Running), spec.Cases[*bare.Hub]{"report": report})

const label = "metadata.labels[cluster.open-cluster-management.io/backup]"

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	worker := hub.Object("AgentMachine", "worker")

	By("adding a worker")
	agent.AddWorker(ctx, hub)

	r.Once(ctx, "the provider has given it a host", worker.Get, match.Condition("AgentReserved", "True"))
	finding := r.Should(ctx, "the AgentMachine has the backup label", worker.Get, match.Field(label, "true"))
	if finding.Verdict == verdict.Reproduced {
		return finding
	}
	return r.Should(ctx, "the AgentCluster has the backup label too", hub.Object("AgentCluster", "demo").Get,
		match.Field(label, "true"))
}
