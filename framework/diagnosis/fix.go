package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
)

// Fix is what the bug's record says mends one of its cases. With no commit and no release, no fix is known.
type Fix struct {
	Case      string `json:"case"`
	Component string `json:"component,omitempty"`
	// Commit and Pull are those of the main branch.
	Commit    string         `json:"commit,omitempty"`
	Pull      int            `json:"pull,omitempty"`
	Backports []bug.Backport `json:"backports,omitempty"`
	Trackers  []string       `json:"trackers,omitempty"`
	// FixedIn has versions of OpenShift, or of MCE if ShipsWith says so.
	FixedIn   []FixedRelease `json:"fixedIn,omitempty"`
	ShipsWith bug.Carrier    `json:"shipsWith"`
	// Caveat says what the fix would not do for this cluster.
	Caveat string `json:"caveat,omitempty"`
}

// FixedRelease is a stream, or the first release of one, that is free of the bug.
type FixedRelease struct {
	Stream  string `json:"stream"`
	Version string `json:"version"`
	// Since is the first day whose builds all have the fix.
	Since  string `json:"since,omitempty"`
	Source string `json:"source"`
}

// fixes completes those that a judge names. A guard has no defect to fix.
func fixes(r bug.Record, named []Fix) (all []Fix) {
	if r.Guard {
		return nil
	}
	if named == nil {
		named = []Fix{{}}
	}
	for _, f := range named {
		f.Case = cmp.Or(f.Case, r.Decides)
		f.Component, f.ShipsWith, f.Trackers, f.Backports = r.Component, r.ShipsWith, r.Keys(), r.Backports
		if r.Fix != nil {
			f.Commit, f.Pull = r.Fix.Commit, r.Fix.Pull
		}
		for _, e := range slices.SortedFunc(slices.Values(r.Case(f.Case).Fixed),
			func(a, b bug.Entry) int { return a.Version.Order(b.Version) }) {
			in := FixedRelease{Stream: e.Version.Stream().String(), Version: e.Version.String(), Source: e.Source}
			if since := e.Since.Start(); !since.IsZero() {
				in.Since = since.Format(time.DateOnly)
			}
			f.FixedIn = append(f.FixedIn, in)
		}
		all = append(all, f)
	}
	return all
}

func (f Fix) lines(nameCase bool) (lines []string) {
	if f.Commit != "" {
		line := fmt.Sprintf("Commit %.12s of %s", f.Commit, f.Component)
		if f.Pull != 0 {
			line += fmt.Sprint(", from pull request ", f.Pull)
		}
		lines = append(lines, line+".")
	}
	for _, b := range f.Backports {
		lines = append(lines, fmt.Sprintf("Branch %s has it as %.12s.", b.Branch, b.Commit))
	}
	if f.FixedIn != nil {
		lines = append(lines, "These releases are free of the bug:")
	}
	for _, in := range f.FixedIn {
		name := in.Version
		if f.ShipsWith == bug.MCE {
			name = "MCE " + name
		}
		if in.Since != "" {
			name += ", in builds from " + in.Since
		}
		lines = append(lines, "- "+name+": "+in.Source)
	}
	if lines == nil {
		lines = []string{"No fix is on record."}
	}
	if nameCase {
		lines[0] = "(case " + f.Case + ") " + lines[0]
	}
	if f.Caveat != "" {
		lines = append(lines, f.Caveat)
	}
	return lines
}
