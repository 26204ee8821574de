package main

import (
	"context"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// The rival has a Widget of another group. It shares a lab with the operator, and never runs.
var _ = component.Declare(component.Component{
	Name: "rival", Repository: "example.org/rival",
	Command:  func(context.Context, component.Site) (component.Command, error) { return component.Command{}, nil },
	Checkout: component.Checkout{CRDs: []string{"rival.yaml"}},
	Probe:    component.RestoresStatus(`{apiVersion: example.org/v1, kind: Widget}`),
})

// litter requires a clean hub, and leaves a dirty one.
func litter(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
	Expect(hub.Objects("CustomResourceDefinition")(ctx)).To(HaveLen(1))
	namespace, role := hub.Object("Namespace", "default"), hub.Object("ClusterRole", "view")
	Expect(namespace.Get(ctx)).To(HaveField("Labels", Not(HaveKey("used"))))
	Expect(namespace.Patch(ctx, `{metadata: {labels: {used: "yes"}}}`)).To(Succeed())
	Expect(role.Delete(ctx)).To(Succeed())
	Expect(hub.Add(ctx, `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: litters.example.net}, spec: {group: example.net, names: {kind: Litter, plural: litters},
  scope: Cluster, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
`)).To(Succeed())
	return patching(`{spec: {size: 9}}`, exists("Widget", match.Exist()))(ctx, r, hub)
}

func init() {
	describe("limits-of-sharing", "bare", "widget.yaml",
		`{apiVersion: example.com/v1, kind: Widget, metadata: {name: demo}, spec: {size: 1}}`,
		spec.Cases[*bare.Hub]{"litters": litter, "litters-too": litter})
}
