// Package migrationmark reproduces virtual machines that are set up for a network which they lack.
package migrationmark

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

var _ = bare.Describe(files, report, hypershift.RunningOnKubeVirt)

const (
	template = "spec.template.spec.virtualMachineTemplate.spec.template"
	mark     = "kubevirt.io/allow-pod-bridge-network-live-migration"
)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	pool, current := hub.Object("NodePool", "workers"), hypershift.ClusterAPIFor(hub, "workers").MachineTemplate
	marked := match.Field(template+".metadata.annotations", HaveKey(mark))
	onPodNetwork := match.Field(template+".spec.networks", ContainElement(HaveKey("pod")))
	attach := func(attached bool) {
		Expect(pool.Patch(ctx, fmt.Sprintf(`{spec: {platform: {kubevirt: {attachDefaultNetwork: %t}}}}`, attached))).
			To(Succeed())
	}
	Eventually(current).Should(onPodNetwork)
	r.Control("workers on the pod network are marked", current, And(onPodNetwork, marked), func() { attach(true) })

	By("taking the pool off the pod network")
	attach(false)

	r.Once(ctx, "it has a template without that", current, And(match.Exist(), Not(onPodNetwork)))
	return r.Stays(ctx, "that template is not marked", current, Not(marked))
}
