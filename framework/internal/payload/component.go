// Package payload finds the real builds of the lab's components: on disk, in
// an image of their own, or in an OpenShift or OKD release payload.
package payload

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// Resolve turns the two halves of NAME=PATH or NAME=IMAGE into a build. An
// image must name its registry and a tag or digest, so that a mistyped path
// is never looked up on the network.
func (s *Store) Resolve(ctx context.Context, c *component.Component, location string) (config.Build, error) {
	build, err := s.locate(ctx, c.Image, location)
	if err != nil {
		return config.Build{}, fmt.Errorf("component %s: %w", c.Name, err)
	}
	build.Name = c.Name
	return build, nil
}

func (s *Store) locate(ctx context.Context, l component.Image, location string) (config.Build, error) {
	if location == "" {
		return config.Build{}, errors.New("no path or image given")
	}
	path, err := paths.Resolve(location, "")
	if err != nil {
		return config.Build{}, err
	}
	if _, err := os.Stat(path); err == nil {
		if nested := filepath.Join(path, filepath.Base(l.Path)); l.Marker != "" && paths.Exists(nested) {
			path = nested // the root of a checkout
		}
		build, err := inspect(l, path, path)
		if err != nil {
			return build, err
		}
		return unwrap(build)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return config.Build{}, err
	}
	if !IsImage(location) {
		return config.Build{},
			fmt.Errorf("%q is neither a path that exists nor an image in the form REGISTRY/REPOSITORY:TAG or "+
				"REGISTRY/REPOSITORY@DIGEST", location)
	}
	return s.fromImage(ctx, l, location)
}

func (s *Store) fromImage(ctx context.Context, l component.Image, image string) (config.Build, error) {
	path, pinned, err := s.extract(ctx, image, l.Path, thisMachine)
	if err != nil {
		return config.Build{}, err
	}
	return inspect(l, path, pinned.Name())
}

func inspect(l component.Image, path, source string) (config.Build, error) {
	if l.Marker == "" {
		if err := checkProgram(path); err != nil {
			return config.Build{}, fmt.Errorf("%s %w", source, err)
		}
	} else if !paths.Exists(filepath.Join(path, l.Marker)) {
		return config.Build{},
			fmt.Errorf("%s is not a %s folder: it has no %s", source, filepath.Base(l.Path), l.Marker)
	}
	info, err := os.Stat(path)
	if err != nil {
		return config.Build{}, err
	}
	digest, err := contentDigest(path)
	return config.Build{Path: path, Source: source, Digest: digest, Modified: info.ModTime()}, err
}
