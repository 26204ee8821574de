// Package comeback reproduces an operator that undoes what the config operator has turned off.
package comeback

import (
	"context"
	"embed"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/components/controlplane"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

//go:embed *.yaml
var files embed.FS

var _ = bare.Describe(files, report, bare.BesideComponent)

const manager, turnedOff = "openshift-controller-manager-config", "-openshift.io/serviceaccount-pull-secrets"

func report(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	plane, config := controlplane.AwaitRunning(ctx, hub), hub.Object("ConfigMap", manager)
	// Even the fix would lose an edit that came between its read and its write.
	Expect(plane.Patch(ctx, `{spec: {pausedUntil: "true"}}`)).To(Succeed())
	controlplane.AwaitPass(ctx, hub)
	r.Control("the operator restores the rest",
		controlplane.Setting(hub, manager, "config.yaml", "build.imageTemplateFormat.format"), Not(BeEmpty()))

	By("turning the pull-secrets controller off, as the config operator does")
	Expect(config.Patch(ctx, `{data: {config.yaml: '{"apiVersion": "openshiftcontrolplane.config.openshift.io/v1",
  "kind": "OpenShiftControllerManagerConfig", "controllers": ["*", "`+turnedOff+`"]}'}}`)).To(Succeed())
	Expect(plane.Patch(ctx, `{spec: {pausedUntil: null}}`)).To(Succeed())

	controlplane.OncePassed(ctx, r, hub)
	return r.Stays(ctx, "the controller stays off",
		controlplane.Setting(hub, manager, "config.yaml", "controllers"), ContainSubstring(turnedOff))
}
