// Package overwritten reproduces a lost update of a HostedControlPlane's conditions.
package overwritten

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/configoperator"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, configoperator.Resources)

const (
	connected = "DataPlaneConnectionAvailable"
	worker    = `{apiVersion: v1, kind: Node, metadata: {name: a},
  status: {conditions: [{type: Ready, status: "True"}]}}`
	available = `[{"op": "add", "path": "/status/conditions/-", "value": {"type": "Available", "status": "True",
		"reason": "AsExpected", "message": "", "lastTransitionTime": "2026-01-01T00:00:00Z"}}]`
)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	plane, noWorkers := hub.Object("HostedControlPlane", "demo"), match.Condition(connected, "Unknown")
	Eventually(plane.Get).Should(noWorkers)
	configoperator.AwaitPass(ctx, hub)
	r.Control("its own condition goes on following the nodes", plane.Get, noWorkers, func() {
		Expect(hub.Spoke.Object("Node", "a").Delete(ctx)).To(Succeed())
		configoperator.AwaitPass(ctx, hub)
	})

	By("adding the first worker, and having the operator look")
	write := r.Component.Hold(bare.Request{
		Kind: "HostedControlPlane", Subresource: "status", Field: "status.conditions[" + connected + "]",
	})
	Expect(hub.Spoke.Add(ctx, worker)).To(Succeed())
	Expect(plane.Patch(ctx, `{spec: {channel: stable}}`)).To(Succeed())
	write.Reached(ctx)

	By("making the control plane available between the operator's read and its patch")
	current, err := plane.Get(ctx)
	r.Must(err)
	Expect(hub.Status().Patch(ctx, current, client.RawPatch(types.JSONPatchType, []byte(available)))).To(Succeed())
	write.Release()

	r.Once(ctx, "the operator has written its condition", plane.Get, match.Condition(connected, "False"))
	return r.Stays(ctx, "the control plane is still available", plane.Get, match.Condition("Available", "True"))
}
