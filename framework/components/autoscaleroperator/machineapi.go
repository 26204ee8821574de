package autoscaleroperator

import (
	"context"
	"fmt"

	"github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
)

// FailMachines has the Machine API's operator say that some machines fail, and be Degraded unless none does. Each
// change brings a check by the autoscaler's operator, which would otherwise take 15 s.
func FailMachines(ctx context.Context, hub *bare.Hub, count int) {
	const status = `{status: {conditions: [
  {type: Available, status: "True", lastTransitionTime: "2026-01-01T00:00:00Z"},
  {type: Degraded, status: %q, message: "%d machines fail", lastTransitionTime: "2026-01-01T00:00:00Z"}]}}`
	degraded := "False"
	if count > 0 {
		degraded = "True"
	}
	gomega.Expect(hub.Object("ClusterOperator", "machine-api").PatchStatus(ctx, fmt.Sprintf(status, degraded, count))).
		To(gomega.Succeed())
}
