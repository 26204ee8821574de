package payload

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"

	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// DefaultLimit is the most that one image may yield, in bytes.
const DefaultLimit = 1 << 30

// readFactor is how many times the limit may be downloaded or unpacked in search of it.
const readFactor = 8

// Store fetches from images and keeps what it took by image digest. Several
// processes may share one folder.
type Store struct {
	Dir string
	// PullSecret is a file that is tried before the usual ones. It may be empty.
	PullSecret string
	// Progress, if set, gets a line for each step of a download.
	Progress io.Writer
	// Limit replaces DefaultLimit if it is not zero.
	Limit int64
}

// machine says which architectures will do.
type machine bool

const (
	thisMachine machine = true
	anyMachine  machine = false
)

// IsImage reports whether text names a registry, a repository and a tag or digest.
func IsImage(text string) bool {
	_, err := parseImage(text)
	return err == nil
}

func parseImage(text string) (name.Reference, error) {
	ref, err := name.ParseReference(strings.TrimPrefix(text, "docker://"), name.StrictValidation)
	if err != nil || strings.HasPrefix(text, ".") {
		return nil,
			fmt.Errorf("%q is not an image in the form REGISTRY/REPOSITORY:TAG or REGISTRY/REPOSITORY@DIGEST", text)
	}
	return ref, nil
}

// Folder returns the local copy of a folder of an image, such as a component's CRDs. A build's Source names its image
// by digest, if it came from one.
func (s *Store) Folder(ctx context.Context, image, path string) (string, error) {
	inImage := relative(path)
	if inImage == "." || !filepath.IsLocal(inImage) {
		return "", fmt.Errorf("%q is not a folder below the image's root", path)
	}
	local, _, err := s.extract(ctx, image, inImage, anyMachine)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(local); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s: /%s is not a folder", image, inImage)
	}
	return local, nil
}

// extract returns the local copy of a file or folder of an image. An image
// that is named by digest and already cached needs no network.
func (s *Store) extract(ctx context.Context, image, path string, need machine) (string, name.Digest, error) {
	ref, err := parseImage(image)
	if err != nil {
		return "", name.Digest{}, err
	}
	if pinned, ok := ref.(name.Digest); ok && paths.Exists(s.cached(pinned, path, need)) {
		return s.cached(pinned, path, need), pinned, nil
	}
	descriptor, err := s.describe(ctx, ref)
	if err != nil {
		return "", name.Digest{}, err
	}
	pinned := ref.Context().Digest(descriptor.Digest.String())
	target := s.cached(pinned, path, need)
	if !paths.Exists(target) {
		if err := s.fill(target, descriptor, path, need, ref.Name()); err != nil {
			return "", name.Digest{}, explainPull(ref, err)
		}
	}
	return target, pinned, nil
}

func (s *Store) describe(ctx context.Context, ref name.Reference) (*remote.Descriptor, error) {
	keychain, err := s.keychain()
	if err != nil {
		return nil, err
	}
	descriptor, err := remote.Get(ref, remote.WithContext(ctx), remote.WithAuthFromKeychain(keychain))
	if err != nil {
		return nil, explainPull(ref, err)
	}
	return descriptor, nil
}

// cached gives each path a place of its own, or the folder above an extracted file would pass for a whole one. What
// was taken for any machine is kept apart, because its architecture was not checked.
func (s *Store) cached(image name.Digest, path string, need machine) string {
	architecture := runtime.GOARCH
	if need == anyMachine {
		architecture += "-or-other"
	}
	digest := strings.ReplaceAll(image.DigestStr(), ":", "-")
	return filepath.Join(s.Dir, digest, architecture, url.PathEscape("/"+path), filepath.Base(path))
}

func (s *Store) fill(target string, descriptor *remote.Descriptor, path string, need machine, title string) error {
	image, err := chooseImage(descriptor, need)
	if err != nil {
		return err
	}
	layers, err := image.Layers()
	if err != nil {
		return err
	}
	progress := cmp.Or(s.Progress, io.Discard)
	_, _ = fmt.Fprintf(progress, "Fetching /%s from %s\n", path, title)
	return s.keep(target, func(scratch string) error {
		return copyOut(layers, path, scratch, content, cmp.Or(s.Limit, DefaultLimit), progress)
	})
}

// content is the entry of a scratch folder that is kept.
const content = "content"

// keep makes target appear whole or not at all.
func (s *Store) keep(target string, write func(scratch string) error) error {
	if err := os.MkdirAll(s.Dir, 0o750); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(s.Dir, "partial-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := write(scratch); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o750); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(scratch, content), target); err != nil && !paths.Exists(target) {
		return err // if it exists, another process fetched the same digest first
	}
	return nil
}

// chooseImage picks this machine's entry from a manifest list.
func chooseImage(descriptor *remote.Descriptor, need machine) (v1.Image, error) {
	if !descriptor.MediaType.IsIndex() {
		image, err := descriptor.Image()
		if err != nil || need == anyMachine {
			return image, err
		}
		config, err := image.ConfigFile()
		if err != nil {
			return nil, err
		}
		if config.Architecture != "" && config.Architecture != runtime.GOARCH {
			return nil, wrongArchitecture(config.Architecture)
		}
		return image, nil
	}
	index, err := descriptor.ImageIndex()
	if err != nil {
		return nil, err
	}
	list, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	var others []string
	for _, entry := range list.Manifests {
		if entry.Platform == nil || entry.Platform.Satisfies(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}) {
			return index.Image(entry.Digest)
		}
		others = append(others, entry.Platform.String())
	}
	if need == anyMachine && len(list.Manifests) > 0 {
		return index.Image(list.Manifests[0].Digest)
	}
	return nil, wrongArchitecture(others...)
}

func wrongArchitecture(offered ...string) error {
	suffix := cmp.Or(map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH], runtime.GOARCH)
	return fmt.Errorf("the image is built for %s and this machine is %s: use a matching one (OpenShift payload tags "+
		"end in -%s or -multi)", cmp.Or(strings.Join(offered, ", "), "nothing"), runtime.GOARCH, suffix)
}
