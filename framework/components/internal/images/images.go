// Package images serves what HyperShift's programs pull: a payload, and its control-plane operator.
package images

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
	"net"
	"net/http/httptest"
	"strings"
	"testing/fstest"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// Served names the images.
type Served struct {
	Payload, Operator, Version string
	// authority is the certificate of their registry, which listens on port.
	authority string
	port      int
}

const operatorFeature = "io.openshift.hypershift.control-plane-operator"

// operatorLabels are among those of the real control-plane operator. Without them, the HyperShift operator does that
// one's work: it asks the payload for more, and dials the guest.
var operatorLabels = map[string]string{
	operatorFeature + "-skips-haproxy": "true", operatorFeature + ".v2-isdefault": "true",
	operatorFeature + "-manages-ignition-server":          "true",
	operatorFeature + "-manages.cluster-machine-approver": "true",
}

// serve runs a registry on loopback until ctx ends. The payload has a tag for each of the names.
func serve(ctx context.Context, version string, names ...string) (Served, error) {
	server := httptest.NewTLSServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	context.AfterFunc(ctx, server.Close)
	address := server.Listener.Addr().(*net.TCPAddr)
	images := Served{
		Payload: fmt.Sprint(address, "/release:", version), Version: version, port: address.Port,
		Operator:  fmt.Sprint(address, "/control-plane-operator:", version),
		authority: string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})),
	}
	var tags []string
	for _, name := range names {
		tags = append(tags, fmt.Sprintf(`{"name": %q, "from": {"name": %q}}`, name, images.Operator))
	}
	return images, errors.Join(
		push(ctx, server, images.Operator, operatorLabels, nil),
		push(ctx, server, images.Payload, map[string]string{"io.openshift.release": version}, fstest.MapFS{
			"release-manifests/image-references": {Data: fmt.Appendf(nil,
				`{"apiVersion": "image.openshift.io/v1", "kind": "ImageStream", "metadata": {"name": %q}, `+
					`"spec": {"tags": [%s]}}`, version, strings.Join(tags, ", "))},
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
