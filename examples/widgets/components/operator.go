// Package components declares the team's operator.
package components

import (
	"context"
	"fmt"

	"github.com/ocp-repro/ocp-repro/framework/component"
)

var _ = component.Declare(component.Component{
	Name: "widget-operator", Repository: "example.com/widgets",
	Image: component.Image{Path: "manager"},
	Checkout: component.Checkout{
		Module:         "example.com/widgets",
		CRDs:           []string{"config/crd.yaml"},
		RBAC:           []string{"config/rbac.yaml"},
		ServiceAccount: "manager",
		Webhooks:       []string{"config/webhook.yaml"},
	},
	Command: func(_ context.Context, site component.Site) (component.Command, error) {
		return component.Command{Args: []string{"-certs", site.Dir, "-port", fmt.Sprint(site.WebhookPort)}}, nil
	},
	Probe: component.RestoresStatus(`{apiVersion: example.com/v1, kind: Widget, spec: {size: 1}}`),
})
