package facts

import (
	"fmt"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// Sizing is the GiB of memory reserved for the system on nodes of 8, 16 and 32 GiB.
type Sizing [3]int64

// SizingOff is what every node reserves where node sizing is off.
var SizingOff = Sizing{1, 1, 1}

// sizingChange is a commit of machine-config-operator, and what its node-sizing script gives.
type sizingChange struct {
	commit string
	sizing Sizing
	// merged is zero for the state in which a branch has always been.
	merged release.Day
	// shipped is a release that is known to have this change and no later one.
	shipped string
}

// sizingChanges has each branch's, oldest first. A branch that is not listed is as the one before it ends.
var sizingChanges = map[release.Stream][]sizingChange{
	{Major: 4, Minor: 18}: {{commit: "f313997e0", sizing: SizingOff}},
	{Major: 4, Minor: 20}: {{commit: "afed09939", sizing: SizingOff}},
	{Major: 4, Minor: 21}: {
		{"854231271", Sizing{2, 3, 3}, release.MustParseDay("2026-01-07"), "4.21.0"},
		{"11e313d75", Sizing{1, 1, 2}, release.MustParseDay("2026-03-13"), ""},
	},
	{Major: 4, Minor: 22}: {
		{"db346c50c", Sizing{2, 3, 3}, release.MustParseDay("2026-01-05"), ""},
		{"3c7a1fcb4", Sizing{1, 1, 2}, release.MustParseDay("2026-03-10"), "4.22.0"},
	},
}

// reachesNightlies is the time from the start of a merge's day until every nightly has it.
const reachesNightlies = 48 * time.Hour

// SizingOf returns a standalone cluster's node sizing, and its source. If it is not known which change a build has,
// the sizing is that of the stream's newest.
func SizingOf(v release.Version) (_ Sizing, source string, known bool) {
	var changes []sizingChange
	for _, s := range Streams {
		if own := sizingChanges[s.Stream]; own != nil && s.Stream.Compare(v.Stream()) <= 0 {
			changes = own
		}
	}
	change, known := changes[len(changes)-1], true
	if sizingChanges[v.Stream()] != nil && !v.IsStream() && !change.merged.IsZero() {
		if i := lastChangeIn(v, changes); i >= 0 {
			change = changes[i]
		} else {
			known = false
		}
	}
	s := change.sizing
	return s, fmt.Sprintf("nodes of 8, 16 and 32 GiB reserve %d, %d and %d GiB, as with machine-config-operator %s",
		s[0], s[1], s[2], change.commit), known
}

// lastChangeIn is the index of the newest change that a build has, or -1 if that is not known.
func lastChangeIn(v release.Version, changes []sizingChange) int {
	for i, c := range slices.Backward(changes) {
		if built := v.Built(); !built.IsZero() && !built.Before(c.merged.Start()) {
			if built.Before(c.merged.Start().Add(reachesNightlies)) {
				return -1
			}
			return i
		}
		if c.shipped != "" {
			order, ordered := v.Compare(release.MustParseVersion(c.shipped))
			if ordered && (order == 0 || order > 0 && i == len(changes)-1) {
				return i
			}
		}
	}
	return -1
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
