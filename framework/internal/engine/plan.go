// Package engine runs a plan, which is builds × cases × repeats, and gives its results. Every command that runs a
// spec does so by making a plan.
package engine

import (
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Plan says what to run. Its configuration has the focus, the number of repeats, and what all builds share.
type Plan struct {
	Config config.Config
	// Builds are compiled and started in this order.
	Builds []Build
	// NeedsAll ends the run at the first build that fails. Otherwise its cases are inconclusive, and the others go on.
	NeedsAll bool
	// UnderGinkgo is set when the ginkgo command shows failures, so that the jobs need not.
	UnderGinkgo bool
}

// Build is what to run the cases on. The zero Build is whatever the configuration names.
type Build struct {
	// Components, Release and ReleaseImage are laid over the configuration's.
	Components            map[string]string
	Release, ReleaseImage string
	// Revision is set for a program that is to be compiled.
	Revision *Revision

	// Title announces the build's first job.
	Title string
	// Folder, below the run's, gives the build results of its own.
	Folder string
	// Cases narrows the configuration's focus.
	Cases catalogue.Selector
	// Expect replaces the configuration's.
	Expect verdict.Mode
	// Assumed says, by the name of a spec, what the build is to show whatever the record says.
	Assumed map[string]verdict.Placement
	// Repeat replaces the configuration's, and follows Earlier repeats in the same folder.
	Repeat, Earlier int
	TrueTime        bool
}
