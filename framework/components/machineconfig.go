// Package components declares OpenShift's components, one a file.
package components

import "github.com/ocp-repro/ocp-repro/framework/component"

// MachineConfig is no program here, but the templates whose script sizes each kind of worker.
var MachineConfig = component.Provide(component.Component{
	Name: "machine-config", Repository: "github.com/openshift/machine-config-operator",
	Image: component.Image{
		Tag:    "machine-config-operator",
		Path:   "etc/mcc/templates",
		Marker: "common/_base/files/kubelet-auto-sizing.yaml",
	},
	Checkout: component.Checkout{Module: "github.com/openshift/machine-config-operator"},
	Branches: branches("main", inPayload),
	Guests:   "hive", StandIn: []string{"hive", "kubevirt", "agent", "hypershift-aws"},
	ActsThrough: ClusterAutoscaler,
})
