package hypershift

import (
	"context"
	"crypto/rand"
	"embed"
	"fmt"

	"github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
)

var (
	//go:embed running/*.yaml
	running embed.FS
	//go:embed agent/*.yaml
	onAgents embed.FS
	//go:embed kubevirt/*.yaml
	onKubeVirt embed.FS
)

// Running gives a bare hub the HostedCluster "demo" on the Agent platform, with what its control plane would have
// made by the time that a NodePool can get Machines. That lies in the case's namespace plus "-demo".
var Running = bare.All(bare.Fixtures(running), bare.Fixtures(onAgents))

// RunningOnKubeVirt is Running on that platform.
var RunningOnKubeVirt = bare.All(bare.Fixtures(running), bare.Fixtures(onKubeVirt),
	bare.Env("PLATFORMS_INSTALLED=KubeVirt"), bare.Kinds(component.Kinds{
		ClusterScoped: []evidence.Kind{evidence.NewKind("config.openshift.io", "v1", "Network", "networks")},
		Namespaced:    evidence.NewKinds(providers+"/v1alpha1", "KubevirtMachine", "KubevirtMachineTemplate"),
	}))

// InControlPlane names an object in the namespace of the control plane of "demo".
func InControlPlane(hub *bare.Hub, kind, name string) bare.Object {
	return hub.Object(kind, hub.Namespace+"-demo/"+name)
}

// Report has the control plane of "demo" give these conditions one status, as its own operators would. They replace
// those that it had, and their reason and message are both Reported.
func Report(ctx context.Context, hub *bare.Hub, status metav1.ConditionStatus, conditions ...string) {
	var list string
	for _, condition := range conditions {
		list += fmt.Sprintf(`{type: %q, status: %q, reason: %s, message: %[3]s, `+
			`lastTransitionTime: "2026-01-01T00:00:00Z"},`, condition, status, Reported)
	}
	plane := InControlPlane(hub, "HostedControlPlane", "demo")
	gomega.Eventually(plane.Get).WithContext(ctx).Should(match.Exist())
	gomega.Expect(plane.PatchStatus(ctx, `{status: {conditions: [`+list+`]}}`)).To(gomega.Succeed())
}

// Reported tells a condition that the operator has copied from one that Report wrote.
const Reported = "Reported"

// AwaitPass makes the operator go over "demo" once more, and returns when it has.
func AwaitPass(ctx context.Context, hub *bare.Hub) {
	gomega.Eventually(touch(ctx, hub).Get).WithContext(ctx).Should(passed)
}

// OncePassed is AwaitPass as the sign that the operator has acted on the trigger.
func OncePassed(ctx context.Context, r *spec.Run, hub *bare.Hub) {
	r.Once(ctx, "the operator has been over the cluster", touch(ctx, hub).Get, passed)
}

// passed holds after a pass that failed too. The operator then tries again, and a judge waits while it does.
var passed = match.Observed("ReconciliationSucceeded")

func touch(ctx context.Context, hub *bare.Hub) bare.Object {
	cluster := hub.Object("HostedCluster", "demo")
	gomega.Expect(cluster.Patch(ctx, `{spec: {channel: pass-`+rand.Text()[:8]+`}}`)).To(gomega.Succeed())
	return cluster
}
