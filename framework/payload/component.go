// Package payload finds the real builds of the lab's components: on disk, in
// an image of their own, or in an OpenShift or OKD release payload.
package payload

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// layout says where a component is shipped.
type layout struct {
	tag  string // in a payload's image-references; empty if it ships elsewhere
	path string // in its image
	// marker is a file that a folder component must hold. Programs have none.
	marker string
}

var layouts = map[string]layout{
	"cluster-autoscaler": {tag: "cluster-autoscaler", path: "usr/bin/cluster-autoscaler"},
	"ingress-operator":   {tag: "cluster-ingress-operator", path: "usr/bin/ingress-operator"},
	"agent-provider":     {path: "manager"},
	"machine-config": {
		tag: "machine-config-operator", path: "etc/mcc/templates",
		marker: "common/_base/files/kubelet-auto-sizing.yaml",
	},
}

// InPayload reports whether release payloads ship the component.
func InPayload(component string) bool { return layouts[component].tag != "" }

func layoutOf(component string) (layout, error) {
	l, ok := layouts[component]
	if !ok {
		return l, fmt.Errorf("unknown component %q: choose from %s", component, strings.Join(slices.Sorted(maps.Keys(layouts)), ", "))
	}
	return l, nil
}

// Resolve turns the two halves of NAME=PATH or NAME=IMAGE into a build. An
// image must name its registry and a tag or digest, so that a mistyped path
// is never looked up on the network.
func (s *Store) Resolve(ctx context.Context, component, location string) (config.Build, error) {
	l, err := layoutOf(component)
	if err != nil {
		return config.Build{}, err
	}
	build, err := s.locate(ctx, l, location)
	if err != nil {
		return config.Build{}, fmt.Errorf("component %s: %w", component, err)
	}
	build.Name = component
	return build, nil
}

func (s *Store) locate(ctx context.Context, l layout, location string) (config.Build, error) {
	if location == "" {
		return config.Build{}, errors.New("no path or image given")
	}
	path, err := paths.Resolve(location, "")
	if err != nil {
		return config.Build{}, err
	}
	if _, err := os.Stat(path); err == nil {
		if nested := filepath.Join(path, filepath.Base(l.path)); l.marker != "" && paths.Exists(nested) {
			path = nested // the root of a checkout
		}
		return l.inspect(path, path)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return config.Build{}, err
	}
	if !IsImage(location) {
		return config.Build{}, fmt.Errorf("%q is neither a path that exists nor an image in the form REGISTRY/REPOSITORY:TAG or REGISTRY/REPOSITORY@DIGEST", location)
	}
	return s.fromImage(ctx, l, location)
}

func (s *Store) fromImage(ctx context.Context, l layout, image string) (config.Build, error) {
	path, pinned, err := s.extract(ctx, image, l.path, thisMachine)
	if err != nil {
		return config.Build{}, err
	}
	return l.inspect(path, pinned.Name())
}

func (l layout) inspect(path, source string) (config.Build, error) {
	if l.marker == "" {
		if err := checkProgram(path); err != nil {
			return config.Build{}, fmt.Errorf("%s %w", source, err)
		}
	} else if !paths.Exists(filepath.Join(path, l.marker)) {
		return config.Build{}, fmt.Errorf("%s is not a %s folder: it has no %s", source, filepath.Base(l.path), l.marker)
	}
	digest, err := contentDigest(path)
	return config.Build{Path: path, Source: source, Digest: digest}, err
}
