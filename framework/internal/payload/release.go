package payload

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
)

const imageReferences = "release-manifests/image-references"

// Release is what a payload says about itself.
type Release struct {
	Version string
	// Image is the payload, pinned by Digest.
	Image, Digest string

	store  *Store
	images map[string]string
}

// Release reads a payload's version and list of images. It takes a payload of
// any architecture, because a live hub need not match this machine.
func (s *Store) Release(ctx context.Context, image string) (*Release, error) {
	path, pinned, err := s.extract(ctx, image, imageReferences, anyMachine)
	if errors.Is(err, errNotInImage) {
		return nil, fmt.Errorf("not a release payload: %w", err)
	} else if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var stream struct {
		Metadata struct{ Name string }
		Spec     struct {
			Tags []struct {
				Name string
				From struct{ Name string }
			}
		}
	}
	if err := json.Unmarshal(data, &stream); err != nil {
		return nil, fmt.Errorf("%s: reading /%s: %w", image, imageReferences, err)
	}
	if stream.Metadata.Name == "" {
		return nil, fmt.Errorf("%s: /%s names no version", image, imageReferences)
	}
	release := &Release{
		Version: stream.Metadata.Name, Image: pinned.Name(), Digest: pinned.DigestStr(),
		store: s, images: map[string]string{},
	}
	for _, tag := range stream.Spec.Tags {
		release.images[tag.Name] = tag.From.Name
	}
	return release, nil
}

// Component fetches one of the payload's components.
func (r *Release) Component(ctx context.Context, c *component.Component) (config.Build, error) {
	image := r.images[c.Image.Tag]
	if c.Image.Tag == "" || image == "" {
		return config.Build{}, fmt.Errorf(
			"payload %s does not ship %s: name a build with --component %[2]s=PATH or --component %[2]s=IMAGE",
			r.Version, c.Name)
	}
	build, err := r.store.fromImage(ctx, c.Image, image)
	if err != nil {
		return config.Build{}, fmt.Errorf("component %s of payload %s: %w", c.Name, r.Version, err)
	}
	build.Name = c.Name
	return build, nil
}
