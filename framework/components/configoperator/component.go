// Package configoperator declares HyperShift's hosted-cluster config operator, and has the helpers of its specs. It
// runs on a bare hub beside the HostedControlPlane "demo", whose guest is the spoke.
package configoperator

import (
	"context"
	_ "embed"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/controlplane"
	"github.com/ocp-repro/ocp-repro/framework/components/internal/images"
)

var (
	//go:embed objects/controlplane.yaml
	controlPlane string
	//go:embed objects/guest.yaml
	guest string
)

// Component runs only its drainer, which answers the probe. A bug adds other controllers with Controllers.
var Component = component.Provide(component.Component{
	Name: "config-operator", PartOf: controlplane.Component,
	Namespace: "clusters-demo", Objects: controlPlane,
	// Its own admission policies let no other user change the guest's configuration.
	Spoke:      &component.Spoke{Kinds: guestKinds, Objects: guest, User: "system:hosted-cluster-config"},
	Command:    commandFor,
	FixedPorts: true, // 8080 and 6060
	Probe:      uncordon,
})

func commandFor(ctx context.Context, site component.Site) (component.Command, error) {
	served, err := images.ServeToControlPlane(ctx, site, "cli", "apiserver-network-proxy", "machine-config-operator",
		"kubevirt-csi-driver", "csi-node-driver-registrar", "csi-livenessprobe")
	command := served.Command()
	command.Args = []string{
		"hosted-cluster-config-operator", "--controllers=drainer", "--namespace=" + site.Namespace,
		"--hosted-control-plane=demo", "--target-kubeconfig=" + site.SpokeKubeconfig,
		"--platform-type=None", "--konnectivity-address=konnectivity.lab.invalid", "--konnectivity-port=443",
	}
	command.Env = append(command.Env, "OPENSHIFT_RELEASE_VERSION="+served.Version)
	return command, err
}
