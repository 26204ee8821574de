// Package backuplabel reproduces a cluster whose provider objects no backup takes.
package backuplabel

import (
	"context"
	"embed"
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/agent"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, agent.Running)

const label = "cluster.open-cluster-management.io/backup"

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	worker := hub.Object("AgentMachine", "worker")
	backup := func(ctx context.Context) (taken []string, err error) {
		for _, kind := range []string{"AgentCluster", "AgentMachine"} {
			labelled, listErr := hub.Objects(kind, client.MatchingLabels{label: "true"})(ctx)
			for _, object := range labelled {
				taken = append(taken, kind+" "+object.GetName())
			}
			err = errors.Join(err, listErr)
		}
		return taken, err
	}
	r.Control("a worker that is already installed gets the label, and keeps its others", worker.Get,
		And(match.Field("metadata.labels["+label+"]", "true"), match.Field("metadata.labels.rack", "a")), func() {
			Expect(worker.PatchStatus(ctx, `{status: {ready: true}}`)).To(Succeed())
			Expect(worker.Patch(ctx, `{metadata: {labels: {rack: a, `+label+`: null}}}`)).To(Succeed())
		})

	By("adding a worker")
	agent.AddWorker(ctx, hub)

	r.Once(ctx, "the provider has given it a host", worker.Get, match.Condition("AgentReserved", "True"))
	return r.Should(ctx, "a backup by label takes the AgentCluster and the AgentMachine", backup,
		ContainElements("AgentCluster demo", "AgentMachine worker"))
}
