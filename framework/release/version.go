// Package release reads OpenShift and MCE versions as people write them, and orders them.
package release

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"
)

// Version is one build, or a bare stream such as 4.21, which stands for the newest build of that stream.
type Version struct {
	stream Stream
	build  *semver.Version // nil for a bare stream
}

// Stream is a major and minor version.
type Stream struct{ Major, Minor uint64 }

func (s Stream) String() string { return fmt.Sprintf("%d.%d", s.Major, s.Minor) }

// Compare orders streams from old to new.
func (s Stream) Compare(o Stream) int {
	return cmp.Or(cmp.Compare(s.Major, o.Major), cmp.Compare(s.Minor, o.Minor))
}

var (
	versionForm  = regexp.MustCompile(`^\d+\.\d+(\.\d+(-[0-9a-z.-]+)?)?$`)
	architecture = regexp.MustCompile(`(-(x86_64|multi|aarch64|arm64|amd64|ppc64le|s390x))+$`)
	buildDate    = regexp.MustCompile(`\d{4}-\d{2}-\d{2}-\d{6}`)
)

// ParseVersion reads 4.21, v4.21.0, 5.0.0-rc.7 or a nightly, with or without an architecture suffix.
func ParseVersion(text string) (Version, error) {
	bare := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "v")
	bare = architecture.ReplaceAllString(bare, "")
	parsed, err := semver.NewVersion(bare)
	if err != nil || !versionForm.MatchString(bare) {
		return Version{}, fmt.Errorf(
			"%q is not a version: write it like 4.21, 4.21.0, 5.0.0-rc.7 or 4.22.0-0.nightly-2026-01-31-082403", text)
	}
	v := Version{stream: Stream{parsed.Major(), parsed.Minor()}}
	if strings.Count(bare, ".") > 1 {
		v.build = parsed
	}
	return v, nil
}

// MustParseVersion is ParseVersion for constants.
func MustParseVersion(text string) Version {
	v, err := ParseVersion(text)
	if err != nil {
		panic(err)
	}
	return v
}

// Stream returns the version's major and minor.
func (v Version) Stream() Stream { return v.stream }

// IsZero reports that no version is known.
func (v Version) IsZero() bool { return v == Version{} }

// IsStream reports a bare stream.
func (v Version) IsStream() bool { return v.build == nil }

// IsNightly reports a dated build: a nightly or a CI payload.
func (v Version) IsNightly() bool { return v.date() != "" }

// Covers reports whether o is what a person who asked for v would accept.
func (v Version) Covers(o Version) bool {
	return v.stream == o.stream && (v.IsStream() || v.String() == o.String())
}

func (v Version) String() string {
	switch {
	case v.IsZero():
		return ""
	case v.IsStream():
		return v.stream.String()
	}
	return v.build.String()
}

// MarshalText implements encoding.TextMarshaler.
func (v Version) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (v *Version) UnmarshalText(text []byte) (err error) {
	if *v = (Version{}); len(text) > 0 {
		*v, err = ParseVersion(string(text))
	}
	return err
}

func (v Version) date() string {
	if v.build == nil {
		return ""
	}
	return buildDate.FindString(v.build.Prerelease())
}

// Built is when a dated build was made, or zero.
func (v Version) Built() time.Time {
	built, _ := time.Parse("2006-01-02-150405", v.date())
	return built
}

// series is a kind of build that has an order of its own within a stream.
type series int

const (
	// numbered builds are x.y.z, and the ec and rc before x.y.0.
	numbered series = iota
	// okd and dated builds are called x.y.0 for as long as their stream lives.
	okd
	dated
	newest
)

func (v Version) series() series {
	switch {
	case v.IsStream():
		return newest
	case v.IsNightly():
		return dated
	case strings.Contains(v.build.Prerelease(), "okd"):
		return okd
	}
	return numbered
}

// IsNumbered reports a release, or a candidate for one, whose name says how old it is.
func (v Version) IsNumbered() bool { return v.series() == numbered }

// Compare orders two versions by age. Builds of different series in one stream, such as a nightly and 4.21.5, have
// no order.
func (v Version) Compare(o Version) (order int, ordered bool) {
	if v.stream == o.stream && v.series() != o.series() && !v.IsStream() && !o.IsStream() {
		return 0, false
	}
	return v.Order(o), true
}

// Order sorts any versions for display: by stream, then series, then age.
func (v Version) Order(o Version) int {
	if order := cmp.Or(v.stream.Compare(o.stream), cmp.Compare(v.series(), o.series())); order != 0 || v.IsStream() {
		return order
	}
	if v.IsNightly() {
		return strings.Compare(v.date(), o.date())
	}
	// OKD writes okd-scos.ec.3 before okd-scos.0, which semantic versioning sorts the other way round.
	if early, other := v.isOKDCandidate(), o.isOKDCandidate(); early && !other {
		return -1
	} else if other && !early {
		return 1
	}
	return v.build.Compare(o.build)
}

func (v Version) isOKDCandidate() bool {
	return v.series() == okd && strings.Contains(v.build.Prerelease(), ".ec.")
}
