// Package configoperator declares HyperShift's hosted-cluster config operator, and has the helpers of its specs. It
// runs on a bare hub beside the HostedControlPlane "demo", whose guest is the spoke.
package configoperator

import (
	"context"
	_ "embed"
	"fmt"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/components/internal/branches"
	"github.com/ocp-repro/ocp-repro/framework/components/internal/images"
)

// assets has both places: older commits keep them among the other assets.
const assets = "cmd/install/assets/{crds/,}"

var (
	//go:embed objects/controlplane.yaml
	controlPlane string
	//go:embed objects/guest.yaml
	guest string
)

// Component runs only its drainer, which answers the probe. A bug adds other controllers with Controllers.
var Component = component.Provide(component.Component{
	Name: "config-operator", Repository: hypershift.Component.Repository,
	Image:    component.Image{Tag: "hypershift", Path: "usr/bin/control-plane-operator"},
	Branches: branches.PerStream("main", branches.InPayload),
	// Its RBAC is Go code of the control-plane operator.
	Checkout: component.Checkout{
		Module: hypershift.Component.Checkout.Module, Secondary: true,
		CRDs: []string{
			assets + "hypershift-operator/zz_generated.crd-manifests/hostedcontrolplanes*-Default.crd.yaml",
			assets + "cluster-api/cluster.x-k8s.io_{machines,machinesets}.yaml",
		},
		AdaptCRD: hypershift.Component.Checkout.AdaptCRD, Variants: hypershift.Component.Checkout.Variants,
	},
	Namespace: "clusters-demo", Objects: controlPlane,
	// Its own admission policies let no other user change the guest's configuration.
	Spoke:      &component.Spoke{Kinds: guestKinds, Objects: guest, User: "system:hosted-cluster-config"},
	Command:    commandFor,
	FixedPorts: true, // 8080 and 6060
	Probe:      uncordon,
})

func commandFor(ctx context.Context, site component.Site) (component.Command, error) {
	// It cannot run without leader election, and would wait a minute for the lease of its last start.
	if err := site.DeleteAllOf(ctx, &coordinationv1.Lease{}, client.InNamespace(site.Namespace)); err != nil {
		return component.Command{}, err
	}
	version := site.Version.Stream().String() + ".0"
	served, err := images.Serve(ctx, version, "cli", "apiserver-network-proxy", "machine-config-operator")
	if err != nil {
		return component.Command{}, err
	}
	// Each start has a registry of its own.
	plane := &hyperv1.HostedControlPlane{ObjectMeta: metav1.ObjectMeta{Namespace: site.Namespace, Name: "demo"}}
	release := fmt.Appendf(nil, `{"spec": {"releaseImage": %q}}`, served.Payload)
	return component.Command{
		Args: []string{
			"hosted-cluster-config-operator", "--controllers=drainer", "--namespace=" + site.Namespace,
			"--hosted-control-plane=" + plane.Name, "--target-kubeconfig=" + site.SpokeKubeconfig,
			"--platform-type=None", "--konnectivity-address=konnectivity.lab.invalid", "--konnectivity-port=443",
		},
		Env:     []string{"SSL_CERT_FILE=registry.crt", "OPENSHIFT_RELEASE_VERSION=" + version},
		Files:   map[string]string{"registry.crt": served.Authority},
		Ports:   []int{served.Port},
		Assumed: []string{served.Assumed},
	}, site.Patch(ctx, plane, client.RawPatch(types.MergePatchType, release))
}
