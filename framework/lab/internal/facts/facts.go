// Package facts is the one table of what differs by release, with the sources. These are the lab's inputs:
// no stand-in branches on a release.
package facts

import (
	"fmt"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

// Stream is what holds for every build of a stream.
type Stream struct {
	Stream release.Stream
	// KubeMinor is the Kubernetes 1.x that it ships.
	KubeMinor int
	// MCE is the hub operator of the same time. Only 2.8 is from the support matrix; the others follow from the cadence.
	MCE string
	// WorkerLoad is what DaemonSets and static pods request on every worker, summed from node dumps and the
	// operators' manifests. From 4.20 it includes insights-runtime-extractor, at 30m and 500Mi.
	WorkerLoad kube.Resources
}

// Streams is ordered from old to new.
var Streams = []Stream{
	{release.Stream{Major: 4, Minor: 18}, 31, "2.8", kube.Resources{MilliCPU: 334, Memory: 2463 * mebibyte}},
	{release.Stream{Major: 4, Minor: 19}, 32, "2.9", kube.Resources{MilliCPU: 334, Memory: 2463 * mebibyte}},
	{release.Stream{Major: 4, Minor: 20}, 33, "2.10", kube.Resources{MilliCPU: 364, Memory: 2963 * mebibyte}},
	{release.Stream{Major: 4, Minor: 21}, 34, "2.11", kube.Resources{MilliCPU: 364, Memory: 2963 * mebibyte}},
	{release.Stream{Major: 4, Minor: 22}, 35, "2.17", kube.Resources{MilliCPU: 364, Memory: 2963 * mebibyte}},
	{release.Stream{Major: 5, Minor: 0}, 36, "5.0", kube.Resources{MilliCPU: 364, Memory: 2963 * mebibyte}},
}

// Of returns the facts of a version's stream, or of the newest for a version that has none.
func Of(v release.Version) Stream {
	if i := slices.IndexFunc(Streams, func(s Stream) bool { return s.Stream == v.Stream() }); i >= 0 {
		return Streams[i]
	}
	return Streams[len(Streams)-1]
}

// Hosted returns the streams that a hub with this MCE can host: up to its own.
func Hosted(mce release.Version) (streams []release.Stream) {
	for _, s := range Streams {
		if release.MustParseVersion(s.MCE).Stream().Compare(mce.Stream()) <= 0 {
			streams = append(streams, s.Stream)
		}
	}
	return streams
}

// HasComponents reports whether a control plane describes itself in ControlPlaneComponents.
// HyperShift's 4.18 and 4.19 branches keep those behind a feature gate.
func (s Stream) HasComponents() bool {
	return s.Stream.Compare(release.Stream{Major: 4, Minor: 20}) >= 0
}

// Sizing is the GiB of memory reserved for the system on nodes of 8, 16 and 32 GiB.
type Sizing [3]int64

// Measured by running the machine-config-operator's node-sizing script at the commits named below.
var (
	SizingOff    = Sizing{1, 1, 1}
	sizingOn     = Sizing{2, 3, 3}
	sizingMended = Sizing{1, 1, 2}
)

var sizings = release.History[Sizing]{
	Lasts: func(s Sizing) bool { return s == sizingMended },
	Facts: []release.Fact[Sizing]{
		sized("4.18", SizingOff), // f313997e0
		sized("4.19", SizingOff),
		sized("4.20", SizingOff),  // afed09939
		sized("4.21.0", sizingOn), // 854231271
		sized("4.21.0-0.nightly-2026-01-08-000000", sizingOn),
		sized("4.21.0-0.nightly-2026-03-12-235959", sizingOn),
		sized("4.21.0-0.nightly-2026-03-15-000000", sizingMended), // 11e313d75
		sized("4.21", sizingMended),
		sized("4.22.0-0.nightly-2026-01-06-000000", sizingOn), // db346c50c
		sized("4.22.0-0.nightly-2026-03-09-235959", sizingOn),
		sized("4.22.0-0.nightly-2026-03-12-000000", sizingMended), // 3c7a1fcb4
		sized("4.22.0", sizingMended),
	},
}

func sized(version string, s Sizing) release.Fact[Sizing] {
	return release.Fact[Sizing]{Version: release.MustParseVersion(version), Value: s}
}

// SizingOf returns a standalone cluster's node sizing, and how a result should describe that input.
func SizingOf(v release.Version) (Sizing, string) {
	sizing, known := sizings.At(v)
	basis := "as measured for " + v.String()
	if !known {
		sizing, basis = sizingMended, fmt.Sprintf("as in the newest %s, because it is not known for %s", v.Stream(), v)
	}
	return sizing, fmt.Sprintf("nodes of 8, 16 and 32 GiB reserve %d, %d and %d GiB, %s", sizing[0], sizing[1], sizing[2], basis)
}

// Reserved returns what the system keeps of a node.
func (s Sizing) Reserved(shape Shape) kube.Resources {
	class := 2
	if shape.GiB <= 8 {
		class = 0
	} else if shape.GiB <= 16 {
		class = 1
	}
	return kube.Resources{MilliCPU: 500, Memory: s[class] * gibibyte}
}
