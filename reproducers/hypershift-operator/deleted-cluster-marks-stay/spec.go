// Package clustermarks reproduces annotations that outlive their HostedCluster.
package clustermarks

import (
	"context"
	"embed"
	"errors"
	"time"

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

var _ = bare.Describe(files, report, hypershift.Running)

const (
	mark          = "referenced-resource.hypershift.openshift.io/"
	keepNamespace = "hypershift.openshift.io/skip-delete-hosted-controlplane-namespace"
	held, letGo   = `{metadata: {finalizers: [lab.invalid/held]}}`, `{metadata: {finalizers: null}}`
)

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	cluster, secret := hub.Object("HostedCluster", "demo"), hub.Object("Secret", "pull-secret")
	plane := hypershift.InControlPlane(hub, "HostedControlPlane", "demo")
	capi := hypershift.InControlPlane(hub, "Cluster", "demo")
	marked := func(name string) OmegaMatcher { return match.Field("metadata.annotations", HaveKey(mark+name)) }
	Eventually(capi.Get).Should(match.Exist())
	Eventually(secret.Get).Should(marked("demo"))
	Expect(secret.Patch(ctx, `{metadata: {annotations: {`+mark+`other: "true"}}}`)).To(Succeed())
	hypershift.AwaitPass(ctx, hub)
	r.Control("another cluster's annotation stays", secret.Get, marked("other"))

	By("deleting the cluster")
	Expect(errors.Join(plane.Patch(ctx, held), capi.Patch(ctx, held))).To(Succeed())
	Expect(cluster.Patch(ctx, `{metadata: {annotations: {`+keepNamespace+`: "true"}}}`)).To(Succeed())
	Expect(cluster.Delete(ctx)).To(Succeed())
	Eventually(cluster.Get).
		Should(And(match.Observed("ReconciliationSucceeded"), match.Condition("ReconciliationSucceeded", "True")))

	By("deleting its control plane, which goes as soon as the operator has noted that")
	r.Component.KillAfter(bare.Request{Kind: "HostedCluster", Subresource: "status", Field: "status.conditions"})
	deleted := time.Now()
	Expect(plane.Delete(ctx)).To(Succeed())
	Eventually(cluster.Get).Should(Or(match.Condition("AWSDefaultSecurityGroupDeleted", "Unknown"),
		match.Condition("CloudResourcesDestroyed", "Unknown")))
	Expect(errors.Join(plane.Patch(ctx, letGo), capi.Patch(ctx, letGo))).To(Succeed())
	Expect(r.Component.Requests(ctx)).NotTo(ContainElement(And(HaveField("Resource", "hostedcontrolplanes"),
		HaveField("Verb", BeElementOf("list", "watch")), HaveField("At", BeTemporally(">", deleted)))),
		"the operator was back before its control plane had gone")

	r.Once(ctx, "the cluster is gone", cluster.Get, BeNil())
	return r.Should(ctx, "the pull secret has lost the cluster's annotation", secret.Get, Not(marked("demo")))
}
