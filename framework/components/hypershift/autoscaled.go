package hypershift

import (
	"context"
	"embed"

	"github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
)

//go:embed autoscaled/*.yaml
var autoscaled embed.FS

// Autoscaled gives the autoscaler on a bare hub two MachineDeployments, "workers" and "control". Each has two idle
// nodes, which is its minimum. The autoscaler may remove a node that was idle in its last scan too. After a removal
// that failed it pauses for a second, since its own three minutes would look like a hang.
var Autoscaled = bare.All(bare.Fixtures(autoscaled), bare.Args(
	"--scale-down-unneeded-time=100ms", "--scale-down-delay-after-add=0s", "--scale-down-delay-after-failure=1s"))

// LetShrink lowers the minimum of both to one. "workers" goes first, so once "control" has shrunk, the autoscaler has
// had its chance at both.
func LetShrink(ctx context.Context, hub *bare.Hub) {
	const patch = `{metadata: {annotations: {cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "1"}}}`
	for _, pool := range []string{"workers", "control"} {
		gomega.Expect(hub.Object("MachineDeployment", pool).Patch(ctx, patch)).To(gomega.Succeed())
	}
}
