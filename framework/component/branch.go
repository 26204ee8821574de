package component

import (
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/release"
)

// Branch is a line of a component's history that ships.
type Branch struct {
	Name string
	// Streams are those of OpenShift, such as "4.20", that are built from it. A main branch usually has none.
	Streams []string
	// Version is what its tip ships as: the payload's version, or MCE's.
	Version string
}

// Stream is the one stream that is built from the branch. It is empty if there are several, or none.
func (b Branch) Stream() string {
	if len(b.Streams) == 1 {
		return b.Streams[0]
	}
	return ""
}

// BranchOf returns the branch that has a name, or from which a stream is built.
func (c *Component) BranchOf(nameOrStream string) (Branch, bool) {
	return c.branch(func(b Branch) bool { return b.Name == nameOrStream || slices.Contains(b.Streams, nameOrStream) })
}

// BranchShipping returns the branch whose tip ships in the same stream as a version of the component.
func (c *Component) BranchShipping(v release.Version) (Branch, bool) {
	return c.branch(func(b Branch) bool { return release.MustParseVersion(b.Version).Stream() == v.Stream() })
}

func (c *Component) branch(match func(Branch) bool) (Branch, bool) {
	if i := slices.IndexFunc(c.Branches, match); i >= 0 {
		return c.Branches[i], true
	}
	return Branch{}, false
}

func (b Branch) isValid() bool {
	_, err := release.ParseVersion(b.Version)
	return b.Name != "" && err == nil && !slices.ContainsFunc(b.Streams, func(stream string) bool {
		r, err := release.Parse(stream)
		return err != nil || r.Version.Stream().String() != stream
	})
}
