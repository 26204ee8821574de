package components

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"testing/fstest"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
	coordinationv1 "k8s.io/api/coordination/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

const hypershiftCRDs = "cmd/install/assets/crds/"

// HyperShiftOperator runs for the Agent platform. Fixtures name its payload as {{.Values.ReleaseImage}}.
var HyperShiftOperator = component.Provide(component.Component{
	Name: "hypershift-operator", Repository: "github.com/openshift/hypershift",
	Image: component.Image{Path: "usr/bin/hypershift-operator"}, Branches: branches("main", inMCE),
	// Its RBAC is Go code, which only another program prints.
	Checkout: component.Checkout{
		Module: "github.com/openshift/hypershift",
		CRDs: []string{
			hypershiftCRDs + "hypershift-operator/zz_generated.crd-manifests/*-Default.crd.yaml", hypershiftCRDs +
				"hypershift-operator/zz_generated.crd-manifests/controlplanecomponents.crd.yaml", hypershiftCRDs +
				"cluster-api/cluster.x-k8s.io_*.yaml", hypershiftCRDs + "cluster-api-provider-agent/*.yaml",
			"test/integration/framework/assets/0podmonitorCustomResourceDefinition.yaml",
		},
		AdaptCRD: storeV1beta1,
	},
	StandIn: []string{"kubevirt", "agent", "hypershift-aws"}, Namespace: "hypershift",
	// Every pass over a HostedCluster reads them, and the lab's API server makes none.
	Objects: `{apiVersion: v1, kind: Endpoints, metadata: {namespace: default, name: kubernetes}}`,
	Command: hypershiftCommand,
	// It says at once that a cluster which names no Secret that exists is not valid.
	Probe: component.RestoresStatus(`{apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster, spec: {
		pausedUntil: "true", platform: {type: None}, release: {image: none}, pullSecret: {name: none}, services: [
			{service: APIServer, servicePublishingStrategy: {type: LoadBalancer}},
			{service: OAuthServer, servicePublishingStrategy: {type: Route}},
			{service: Konnectivity, servicePublishingStrategy: {type: Route}},
			{service: Ignition, servicePublishingStrategy: {type: Route}}]}}`),
})

// storeV1beta1 keeps the version of Cluster API that the operator uses. Another would lose fields without the
// conversion webhook that the installer adds.
func storeV1beta1(definition *apiextensionsv1.CustomResourceDefinition) {
	for _, version := range definition.Spec.Versions {
		if definition.Spec.Group == evidence.CAPIMachines.Group && version.Name == "v1beta1" {
			version.Served, version.Storage, version.Deprecated, version.DeprecationWarning = true, true, false, nil
			definition.Spec.Versions = []apiextensionsv1.CustomResourceDefinitionVersion{version}
		}
	}
}

func hypershiftCommand(ctx context.Context, site component.Site) (component.Command, error) {
	// It cannot run without leader election, and would wait a minute for the lease of its last start.
	if err := site.DeleteAllOf(ctx, &coordinationv1.Lease{}, client.InNamespace(site.Namespace)); err != nil {
		return component.Command{}, err
	}
	images := httptest.NewTLSServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	context.AfterFunc(ctx, images.Close)
	host, version := images.Listener.Addr().String(), site.Version.Stream().String()+".0"
	payload, operator := host+"/release:"+version, host+"/control-plane-operator:"+version
	authority := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: images.Certificate().Raw})
	command := component.Command{
		Args: []string{
			"run", "--namespace=" + site.Namespace, "--control-plane-operator-image=" + operator,
			"--enable-dedicated-request-serving-isolation=false",
		},
		Env: []string{"SSL_CERT_FILE=registry.crt", "PLATFORMS_INSTALLED=Agent", "MY_NAMESPACE=" +
			site.Namespace, "MY_NAME=operator"},
		Files:   map[string]string{"registry.crt": string(authority)},
		Values:  map[string]string{"ReleaseImage": payload},
		Assumed: []string{"the payload is " + version + " in name, and has no program in it"},
	}
	const feature = "io.openshift.hypershift.control-plane-operator"
	return command, errors.Join(
		// Without these labels it asks the payload for more, and dials the guest.
		push(
			ctx,
			images,
			operator,
			map[string]string{feature + "-skips-haproxy": "true", feature + ".v2-isdefault": "true"},
			nil,
		),
		push(ctx, images, payload, nil, fstest.MapFS{
			"release-manifests/image-references": {Data: fmt.Appendf(nil,
				`{"apiVersion": "image.openshift.io/v1", "kind": "ImageStream", "metadata": {"name": %q}, `+
					`"spec": {"tags": [
				{"name": "hypershift", "from": {"name": %q}}, {"name": "haproxy-router", "from": {"name": %[2]q}},
				{"name": "cluster-capi-controllers", "from": {"name": %[2]q}}]}}`, version, operator)},
			"release-manifests/0000_50_installer_coreos-bootimages.yaml": {
				Data: []byte(`{"apiVersion": "v1", "kind": "ConfigMap", "data": {"stream": "{}"}}`),
			},
		}),
	)
}

func push(ctx context.Context, to *httptest.Server, tag string, labels map[string]string, files fstest.MapFS) error {
	var layer bytes.Buffer
	compressed := gzip.NewWriter(&layer)
	archive := tar.NewWriter(compressed)
	if err := errors.Join(archive.AddFS(files), archive.Close(), compressed.Close()); err != nil {
		return err
	}
	image, err := mutate.ConfigFile(empty.Image,
		&v1.ConfigFile{OS: "linux", Architecture: "amd64", Config: v1.Config{Labels: labels}})
	if err == nil {
		image, err = mutate.AppendLayers(image, static.NewLayer(layer.Bytes(), types.DockerLayer))
	}
	reference, nameErr := name.ParseReference(tag)
	if err := errors.Join(err, nameErr); err != nil {
		return err
	}
	return remote.Write(reference, image, remote.WithContext(ctx), remote.WithTransport(to.Client().Transport))
}
