// Package hypershift declares the HyperShift operator, and has the fixtures and helpers that play a hosted cluster on a
// bare hub.
package hypershift

import (
	"context"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/components/internal/branches"
	"github.com/ocp-repro/ocp-repro/framework/components/internal/images"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// Assets matches the folder of a checkout's CRDs. Older commits keep them among the other assets.
const Assets = "cmd/install/assets/{crds/,}"

// providers is the API group of Cluster API's providers.
const providers = "infrastructure.cluster.x-k8s.io"

// Component runs for the Agent platform. Fixtures name its payload as {{.Values.ReleaseImage}}.
var Component = component.Provide(component.Component{
	Name: "hypershift-operator", Repository: "github.com/openshift/hypershift",
	Image: component.Image{Path: "usr/bin/hypershift-operator"}, Branches: branches.PerStream("main", branches.InMCE),
	ShipsWithMCE: true,
	// Its RBAC is Go code, which only another program prints.
	Checkout: component.Checkout{
		Module: "github.com/openshift/hypershift",
		CRDs: []string{
			Assets + "hypershift-operator/zz_generated.crd-manifests/{*-Default,controlplanecomponents}.crd.yaml",
			Assets + "cluster-api/cluster.x-k8s.io_*.yaml",
			Assets + "cluster-api-provider-agent/*.yaml",
			"test/integration/framework/assets/0podmonitorCustomResourceDefinition.yaml",
		},
		AdaptCRD: keepClusterAPI("v1beta1"),
		// The CRDs had v1beta2 months before the operator used it, so only its code can tell.
		Variants: []component.Variant{{
			File:     "hypershift-operator/controllers/nodepool/capi.go",
			Contains: `capiv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"`, AdaptCRD: keepClusterAPI("v1beta2"),
		}},
	},
	StandIn: []string{"kubevirt", "agent", "hypershift-aws"}, Namespace: "hypershift",
	Kinds: component.Kinds{
		// By Routes and SCCs it knows that it is on OpenShift.
		ClusterScoped: []evidence.Kind{
			evidence.NewKind("security.openshift.io", "v1", "SecurityContextConstraints", "securitycontextconstraints"),
		},
		Namespaced: slices.Concat(
			[]evidence.Kind{evidence.Routes},
			// An operator that does not read PLATFORMS_INSTALLED watches these of the other platforms.
			[]evidence.Kind{evidence.AWSClusters},
			evidence.NewKinds("hypershift.openshift.io/v1beta1", "AWSEndpointService"),
			evidence.NewKinds(providers+"/v1beta2", "AWSMachineTemplate", "IBMVPCCluster"),
			evidence.NewKinds(providers+"/v1beta1", "AzureMachineTemplate", "OpenStackMachineTemplate"),
			evidence.NewKinds(providers+"/v1alpha1", "KubevirtCluster"),
		),
	},
	// Every pass over a HostedCluster reads them, and the lab's API server makes none.
	Objects: `{apiVersion: v1, kind: Endpoints, metadata: {namespace: default, name: kubernetes}}`,
	Command: commandFor,
	// It says at once that a cluster which names no Secret that exists is not valid.
	Probe: component.RestoresStatus(`{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster, spec: {
		pausedUntil: "true", platform: {type: None}, release: {image: none}, pullSecret: {name: none}, services: [
			{service: APIServer, servicePublishingStrategy: {type: LoadBalancer}},
			{service: OAuthServer, servicePublishingStrategy: {type: Route}},
			{service: Konnectivity, servicePublishingStrategy: {type: Route}},
			{service: Ignition, servicePublishingStrategy: {type: Route}}]}}`),
})

// keepClusterAPI keeps only the version that the operator uses. Another would lose fields without the conversion
// webhook that the installer adds.
func keepClusterAPI(used string) func(*apiextensionsv1.CustomResourceDefinition) {
	return func(definition *apiextensionsv1.CustomResourceDefinition) {
		for _, version := range definition.Spec.Versions {
			if definition.Spec.Group == evidence.CAPIMachines.Group && version.Name == used {
				version.Served, version.Storage, version.Deprecated, version.DeprecationWarning = true, true, false, nil
				definition.Spec.Versions = []apiextensionsv1.CustomResourceDefinitionVersion{version}
			}
		}
	}
}

func commandFor(ctx context.Context, site component.Site) (component.Command, error) {
	served, err := images.ServeTo(ctx, site, "hypershift", "haproxy-router", "cluster-capi-controllers")
	command := served.Command()
	command.Args = []string{
		"run", "--namespace=" + site.Namespace, "--control-plane-operator-image=" + served.Operator,
		"--enable-dedicated-request-serving-isolation=false",
	}
	command.Env = append(command.Env, "PLATFORMS_INSTALLED=Agent", "MY_NAMESPACE="+site.Namespace, "MY_NAME=operator")
	return command, err
}
