package release

import (
	"fmt"
	"slices"
	"strings"
)

// Supported lists the streams that the periodic jobs cover.
var Supported = []Stream{{4, 18}, {4, 19}, {4, 20}, {4, 21}, {4, 22}}

// Next is accepted too, though no job runs it.
var Next = Stream{5, 0}

// Release is an OpenShift version and, when it was given as a pull spec, its image.
type Release struct {
	Version Version `json:"version"`
	Image   string  `json:"image,omitempty"`
}

// Parse reads a version, or a pull spec whose tag is one.
func Parse(text string) (Release, error) {
	var r Release
	version := strings.TrimSpace(text)
	if strings.Contains(version, "/") {
		r.Image = version
		name, _, _ := strings.Cut(version[strings.LastIndex(version, "/"):], "@")
		var tagged bool
		if _, version, tagged = strings.Cut(name, ":"); !tagged {
			return Release{},
				fmt.Errorf("%q has no tag to take a version from: give the version as the release and the "+
					"image as --release-image", text)
		}
	}
	var err error
	if r.Version, err = ParseVersion(version); err != nil {
		return Release{}, err
	}
	if s := r.Version.Stream(); s != Next && !slices.Contains(Supported, s) {
		return Release{}, fmt.Errorf("%s is not supported: use %s to %s, or %s", r.Version, Supported[0],
			Supported[len(Supported)-1], Next)
	}
	return r, nil
}

// ResolveImage returns the payload to install: the one that was named, the one that
// images maps the version to, or the place where OpenShift publishes that build.
func (r Release) ResolveImage(images map[string]string) (string, error) {
	if r.Image != "" {
		return r.Image, nil
	}
	for key, image := range images {
		if v, err := ParseVersion(key); err == nil && v.String() == r.Version.String() {
			return image, nil
		}
	}
	switch {
	case r.Version.IsStream():
		return "", fmt.Errorf(
			"%s means the newest of its stream: map it to an image under releaseImages, or name a full version",
			r.Version)
	case r.Version.IsNightly():
		return datedImage(r.Version)
	case strings.Contains(r.Version.String(), "okd"):
		return "quay.io/okd/scos-release:" + r.Version.String(), nil
	}
	return "quay.io/openshift-release-dev/ocp-release:" + r.Version.String() + "-x86_64", nil
}

// datedImage knows the builds for x86_64. Each other kind has a repository of its own, and some have no tag.
func datedImage(v Version) (string, error) {
	var repository string
	kind, major := strings.TrimSuffix(v.build.Prerelease(), "-"+v.date()), v.stream.Major
	switch isOCP := kind == "0.nightly" || kind == "0.ci"; {
	case isOCP && major == 4:
		repository = "ocp/release"
	case isOCP:
		repository = fmt.Sprintf("ocp/release-%d", major)
	case kind == "0.okd-scos" && major == 4:
		repository = "origin/release-scos"
	default:
		return "", fmt.Errorf("where %s is published is not known: give its image as --release-image", v)
	}
	return "registry.ci.openshift.org/" + repository + ":" + v.String(), nil
}
