// Package controlplane declares HyperShift's control-plane operator, and has the helpers of its specs. It runs on a
// bare hub, and makes the control plane of the HostedControlPlane "demo".
package controlplane

import (
	"context"
	_ "embed"
	"fmt"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/components/internal/branches"
	"github.com/ocp-repro/ocp-repro/framework/components/internal/images"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

var (
	//go:embed controlplane.yaml
	controlPlane string
	// payload names every image that any branch asks for. The operator lists those that it misses in a random order,
	// which would wake it for ever.
	//
	//go:embed payload.txt
	payload string
)

// Component runs as each branch ships it: 4.18 and 4.19 without CPO_V2.
var Component = component.Provide(component.Component{
	Name: "control-plane-operator", Repository: hypershift.Component.Repository,
	Image:    component.Image{Tag: "hypershift", Path: "usr/bin/control-plane-operator"},
	Branches: branches.PerStream("main", branches.InPayload),
	// Its RBAC is Go code. The Machines are for the config operator, which is in the same program.
	Checkout: component.Checkout{
		Module: hypershift.Component.Checkout.Module, Secondary: true,
		CRDs: []string{
			hypershift.Assets + "hypershift-operator/zz_generated.crd-manifests/" +
				"{hostedcontrolplanes*-Default,controlplanecomponents}.crd.yaml",
			hypershift.Assets + "cluster-api/cluster.x-k8s.io_{machines,machinesets}.yaml",
		},
		AdaptCRD: hypershift.Component.Checkout.AdaptCRD, Variants: hypershift.Component.Checkout.Variants,
	},
	Namespace: "clusters-demo", Objects: controlPlane, MarkWorkloads: true,
	Kinds: component.Kinds{
		ClusterScoped: hypershift.Component.Kinds.ClusterScoped,
		Namespaced: append(
			evidence.NewKinds("monitoring.coreos.com/v1", "PodMonitor", "ServiceMonitor", "PrometheusRule"),
			evidence.Routes),
	},
	Command: commandFor,
	Probe:   restoresFinalizer,
})

func commandFor(ctx context.Context, site component.Site) (component.Command, error) {
	served, err := images.ServeToControlPlane(ctx, site, strings.Fields(payload)...)
	command := served.Command()
	command.Args = []string{
		"run", "--namespace=" + site.Namespace, "--health-probe-addr=0",
		fmt.Sprint("--metrics-addr=127.0.0.1:", site.MetricsPort),
	}
	command.Env = append(command.Env, "OPERATE_ON_RELEASE_IMAGE="+served.Payload)
	// Without these it looks for its own Pod.
	for _, part := range []string{
		"CONTROL_PLANE_OPERATOR", "HOSTED_CLUSTER_CONFIG_OPERATOR", "SOCKS5_PROXY", "AVAILABILITY_PROBER",
		"TOKEN_MINTER",
	} {
		command.Env = append(command.Env, part+"_IMAGE="+served.Operator)
	}
	command.Assumed = append(command.Assumed,
		"a changed ConfigMap starts no pass, because the probe is a second HostedControlPlane")
	return command, err
}
