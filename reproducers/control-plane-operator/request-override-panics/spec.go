// Package overridepanic reproduces an operator that panics at an override of a container's requests.
package overridepanic

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/controlplane"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, bare.BesideComponent)

const override = "resource-request-override.hypershift.openshift.io/kube-apiserver.wait-for-etcd"

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	plane := controlplane.AwaitRunning(ctx, hub)
	r.Control("the container gets the requests", hub.Object("Deployment", "kube-apiserver").Get,
		match.Field("spec.template.spec.initContainers",
			ContainElement(HaveKeyWithValue("resources", HaveKeyWithValue("requests", ConsistOf("77Mi"))))))

	return r.KeepsRunning(ctx, func() {
		By("overriding the requests of a container that has none")
		Expect(plane.Patch(ctx, `{metadata: {annotations: {`+override+`: memory=77Mi}}}`)).To(Succeed())

		controlplane.OncePassed(ctx, r, hub)
	}, ContainSubstring("assignment to entry in nil map"))
}
