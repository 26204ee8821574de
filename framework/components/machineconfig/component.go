// Package machineconfig declares the Machine Config Operator's templates.
package machineconfig

import (
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/autoscaler"
	"github.com/ocp-repro/ocp-repro/framework/components/internal/branches"
)

// Component is no program here, but the templates whose script sizes each kind of worker.
var Component = component.Provide(component.Component{
	Name: "machine-config", Repository: "github.com/openshift/machine-config-operator",
	Image: component.Image{
		Tag:    "machine-config-operator",
		Path:   "etc/mcc/templates",
		Marker: "common/_base/files/kubelet-auto-sizing.yaml",
	},
	Checkout: component.Checkout{Module: "github.com/openshift/machine-config-operator"},
	Branches: branches.PerStream("main", branches.InPayload),
	Guests:   "hive", StandIn: []string{"hive", "kubevirt", "agent", "hypershift-aws"},
	ActsThrough: autoscaler.Component,
})
