// Package scaleconflict reproduces a scale-up that is given up at a conflict.
package scaleconflict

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

var _ = bare.Describe(files, report, hypershift.Autoscaled, bare.Args("--initial-node-group-backoff-duration=1s"))

const (
	full    = `{metadata: {annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "2"}}}`
	waiting = `{apiVersion: v1, kind: Pod, metadata: {name: %s},
  spec: {containers: [{name: app, image: app, resources: {requests: {cpu: "3"}}}]},
  status: {conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}}`
)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	workers, events := hub.Object("MachineDeployment", "workers"), hub.Objects("Event")
	resize := bare.Request{Kind: "MachineDeployment", Subresource: "scale"}
	failed := HaveField("Reason", "FailedToScaleUpGroup")
	Expect(hub.Object("MachineDeployment", "control").Patch(ctx, full)).To(Succeed())
	r.Control("a scale-up that really fails is still reported", events, ContainElement(failed), func() {
		r.Component.Fail(resize)
		Expect(hub.Add(ctx, fmt.Sprintf(waiting, "second"))).To(Succeed())
	})

	By("adding a pod that no node has room for")
	r.Component.Conflict(resize)
	Expect(hub.Add(ctx, fmt.Sprintf(waiting, "first"))).To(Succeed())

	r.Once(ctx, "the pool has grown", workers.Get, match.Field("spec.replicas", BeNumerically(">", 2)))
	return r.Stays(ctx, "no scale-up has failed at a conflict", events,
		Not(ContainElement(And(failed, HaveField("Message", ContainSubstring("the object has been modified"))))))
}
