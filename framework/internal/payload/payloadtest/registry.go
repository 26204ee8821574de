// Package payloadtest assembles images and release payloads in an in-memory registry.
package payloadtest

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// File is an entry of a layer: a plain file, unless one of the links is set.
type File struct{ Name, Content, Symlink, Hardlink string }

// Layer is a list of entries, in archive order.
type Layer []File

// Registry listens on loopback until the test ends.
type Registry struct {
	*httptest.Server
	// Password, once set, is required of every client.
	Password atomic.Pointer[string]
	t        testing.TB
}

// NewRegistry starts a registry and hides the user's own pull secrets from the test.
func NewRegistry(t testing.TB) *Registry {
	for _, variable := range NoPullSecrets(t) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return Serve(t)
}

// NoPullSecrets is the environment that hides the user's own.
func NoPullSecrets(t testing.TB) []string {
	return []string{"DOCKER_CONFIG=" + t.TempDir(), "XDG_CONFIG_HOME=" +
		t.TempDir(), "REGISTRY_AUTH_FILE=", "CLUSTER_PROFILE_DIR=", "XDG_RUNTIME_DIR="}
}

// Serve starts a registry and leaves the environment alone, as a parallel test must.
func Serve(t testing.TB) *Registry {
	r := &Registry{t: t}
	images := registry.New(registry.Logger(log.New(io.Discard, "", 0)))
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, given, _ := request.BasicAuth()
		if wanted := r.Password.Load(); wanted != nil && given != *wanted {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		images.ServeHTTP(w, request)
	}))
	t.Cleanup(r.Close)
	return r
}

// Host is the first part of the registry's image names.
func (r *Registry) Host() string { return r.Listener.Addr().String() }

// Push uploads an image for this machine, lowest layer first, and returns its name by digest.
func (r *Registry) Push(tag string, layers ...Layer) string {
	return r.put(tag, r.Image(runtime.GOARCH, layers...))
}

// PushImage uploads an image and returns its name by digest.
func (r *Registry) PushImage(tag string, image v1.Image) string { return r.put(tag, image) }

// PushList uploads a manifest list and returns its name by digest.
func (r *Registry) PushList(tag string, images ...v1.Image) string {
	var list v1.ImageIndex = empty.Index
	for _, image := range images {
		config, err := image.ConfigFile()
		r.check(err)
		list = mutate.AppendManifests(list,
			mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	return r.put(tag, list)
}

// References is the layer that makes an image a payload. images maps tags to image names.
func References(version string, images map[string]string) Layer {
	var tags []string
	for tag, image := range images {
		tags = append(tags, fmt.Sprintf(`{"name": %q, "from": {"kind": "DockerImage", "name": %q}}`, tag, image))
	}
	stream := fmt.Sprintf(`{"kind": "ImageStream", "metadata": {"name": %q}, "spec": {"tags": [%s]}}`, version,
		strings.Join(tags, ","))
	return Layer{{Name: "release-manifests/image-references", Content: stream}}
}

// Image builds an image without uploading it.
func (r *Registry) Image(architecture string, layers ...Layer) v1.Image {
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: architecture})
	r.check(err)
	for _, files := range layers {
		archive := r.archive(files)
		layer, err := tarball.LayerFromOpener(
			func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive)), nil })
		r.check(err)
		image, err = mutate.AppendLayers(image, layer)
		r.check(err)
	}
	return image
}

func (r *Registry) archive(files Layer) []byte {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, file := range files {
		header := &tar.Header{
			Name:     file.Name,
			Mode:     0o755,
			Size:     int64(len(file.Content)),
			Linkname: file.Symlink + file.Hardlink,
		}
		if file.Symlink != "" {
			header.Typeflag = tar.TypeSymlink
		} else if file.Hardlink != "" {
			header.Typeflag = tar.TypeLink
		}
		r.check(writer.WriteHeader(header))
		_, err := io.WriteString(writer, file.Content)
		r.check(err)
	}
	r.check(writer.Close())
	return archive.Bytes()
}

func (r *Registry) put(tag string, artifact remote.Taggable) string {
	ref, err := name.ParseReference(r.Host() + "/" + tag)
	r.check(err)
	r.check(remote.Push(ref, artifact))
	descriptor, err := remote.Head(ref)
	r.check(err)
	return ref.Context().Digest(descriptor.Digest.String()).Name()
}

func (r *Registry) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
