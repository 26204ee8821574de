package agent

import (
	"context"
	"embed"

	"github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/match"
)

//go:embed running/cluster.yaml
var running embed.FS

//go:embed running/worker.yaml
var worker string

// Running gives the provider on a bare hub the cluster "demo", the bootstrap Secrets "user-data-1" and "user-data-2",
// and the free Agent "host".
var Running = bare.All(bare.BesideComponent, bare.Fixtures(running))

// AddWorker makes the Machine and the AgentMachine "worker", which boot from "user-data-1". It returns once the
// provider has bound the host to them.
func AddWorker(ctx context.Context, hub *bare.Hub) {
	gomega.Eventually(hub.Object("AgentCluster", "demo").Get).Should(match.Field("status.ready", true))
	gomega.Expect(hub.Add(ctx, worker)).To(gomega.Succeed())
	gomega.Eventually(hub.Object("AgentMachine", "worker").Get).Should(match.Condition("AgentReserved", "True"))
}

// AddCluster makes another AgentCluster, with the control plane of "demo".
func AddCluster(ctx context.Context, hub *bare.Hub, name string) {
	gomega.Expect(hub.Add(ctx, `{apiVersion: capi-provider.agent-install.openshift.io/v1beta1, kind: AgentCluster,
  metadata: {name: `+name+`, ownerReferences: [{apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster, name: demo}]},
  spec: {controlPlaneEndpoint: {host: api.demo.lab.invalid, port: 6443}}}`)).To(gomega.Succeed())
}

// DropFinalizer is a patch. The provider puts its finalizer back at the end of a pass over the AgentMachine, and so has
// seen all before it once that matches HasFinalizer.
const DropFinalizer = `{metadata: {finalizers: null}}`

// HasFinalizer is the answer to DropFinalizer.
func HasFinalizer() gomega.OmegaMatcher {
	return match.Field("metadata.finalizers", gomega.Not(gomega.BeEmpty()))
}
