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
	Branches: []component.Branch{
		{Name: "release-4.20", Streams: []string{"4.20"}, Version: "4.20"},
		{Name: "release-4.21", Streams: []string{"4.21"}, Version: "4.21"},
		{Name: "main", Version: "4.22"},
	},
	Command: func(_ context.Context, site component.Site) (component.Command, error) {
		return component.Command{Args: []string{"-certs", site.Dir, "-port", fmt.Sprint(site.WebhookPort)}}, nil
	},
	Probe: component.RestoresStatus(`{apiVersion: example.com/v1, kind: Widget, spec: {size: 1}}`),
})
