// Package labinfo is the one channel between a job and its lab: what the job may ask, and what the lab says.
package labinfo

import (
	"maps"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Lab is one that has been started.
type Lab struct {
	// Config is aimed at its hub, if it has one.
	Config config.Config
	Dir    string
	Stop   func()
	// Ended closes once its process is gone.
	Ended <-chan struct{}
}

// Info says what is real in one cluster of the lab.
type Info struct {
	Components []verdict.Component
	Assumed    []string
	// Offered names the components of which the lab holds a real build, whether or not one has run yet.
	Offered []string
	// Failures are servers that died, and programs that never started. No verdict stands beside one.
	Failures []string
	// Crashes says, by component, how a real program ended or panicked. Only a verdict on that stands beside one.
	Crashes map[string]string
	// Guessed says, by component, which input its stand-in lacks for this release.
	Guessed map[string]string
	// Compressed names the clocks that run faster than on a real cluster.
	Compressed []string
	// HubDown says that the API server which the lab's clusters depend on has ended. Nothing starts it again.
	HubDown bool
}

// Objections say why no verdict on a bug in a component can stand.
func (i *Info) Objections(component string) []string {
	objections := slices.Concat(i.Failures, slices.Sorted(maps.Values(i.Crashes)))
	if guess, guessed := i.Guessed[component]; guessed {
		return append(objections, guess)
	}
	return objections
}

// Merge adds what o says. A component of o replaces one of the same name.
func (i *Info) Merge(o Info) {
	for _, c := range o.Components {
		i.Components = append(slices.DeleteFunc(i.Components,
			func(old verdict.Component) bool { return old.Name == c.Name }), c)
	}
	slices.SortFunc(i.Components, func(a, b verdict.Component) int { return strings.Compare(a.Name, b.Name) })
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	i.Assumed, i.Offered = union(i.Assumed, o.Assumed), union(i.Offered, o.Offered)
	i.Failures = union(i.Failures, o.Failures)
	if i.Compressed = union(i.Compressed, o.Compressed); i.Guessed == nil {
		i.Guessed = map[string]string{}
	}
	if i.Crashes == nil {
		i.Crashes = map[string]string{}
	}
	maps.Copy(i.Crashes, o.Crashes)
	maps.Copy(i.Guessed, o.Guessed)
}

// IsReal reports whether the component ran as a real build.
func (i *Info) IsReal(component string) bool {
	return slices.ContainsFunc(i.Components,
		func(c verdict.Component) bool { return c.Name == component && c.Source != verdict.StandIn })
}
