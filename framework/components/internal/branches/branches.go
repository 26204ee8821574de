// Package branches derives the branches of OpenShift's components from the supported streams.
package branches

import (
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// upcoming is the version that the main branches lead to, of both OpenShift and MCE.
const upcoming = "5.1"

// PerStream has one for each supported stream, and then the main one.
func PerStream(main string, of func(facts.Stream) (name, version string)) (all []component.Branch) {
	for _, stream := range release.Supported {
		name, version := of(facts.Of(release.MustParseVersion(stream.String())))
		all = append(all, component.Branch{Name: name, Streams: []string{stream.String()}, Version: version})
	}
	return append(all, component.Branch{Name: main, Version: upcoming})
}

// InPayload is for branches that are named after the OpenShift which ships them.
func InPayload(s facts.Stream) (name, version string) {
	return "release-" + s.Stream.String(), s.Stream.String()
}

// InMCE is for branches that are named after an OpenShift, and ship with its MCE.
func InMCE(s facts.Stream) (name, version string) { return "release-" + s.Stream.String(), s.MCE }

// AfterACM is for branches that have the name of the ACM which includes the MCE.
func AfterACM(s facts.Stream) (name, version string) { return "release-ocm-" + s.ACM, s.MCE }

// Only is for a component of which every stream is built from one branch.
func Only(name, version string) []component.Branch {
	branch := component.Branch{Name: name, Version: version}
	for _, stream := range release.Supported {
		branch.Streams = append(branch.Streams, stream.String())
	}
	return []component.Branch{branch}
}
