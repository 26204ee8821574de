// Package catalogue holds the bugs that are compiled in, and chooses among them.
package catalogue

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/trial"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Reproducer is a registered bug.
type Reproducer struct {
	bug.Record
	// Folder is the one that has its spec, from the folder reproducers.
	Folder string
	// Package is the import path of its spec.
	Package string
	// NewTopology reads the user's files and prepares the clusters, without touching a hub.
	NewTopology func(*topology.Env) (topology.Topology, error)
	// Steps takes one of its cases from the built topology to a finding.
	Steps func(context.Context, *trial.Case) verdict.Finding
}

var registry = map[string]*Reproducer{}

// mistakes are those of the bugs that could not be registered.
var mistakes []error

// Mistakes says what is wrong with the records that are compiled in. A program must not go on without their bugs.
func Mistakes() error { return errors.Join(mistakes...) }

// Register adds the bug whose spec lies in dir and has those cases, or adds to Mistakes.
func Register(r *Reproducer, dir string, record []byte, cases []string) {
	var err error
	r.Record, err = bug.Parse(record)
	switch {
	case len(record) == 0:
		err = errors.New("bug.yaml: it is empty, or the spec does not embed it")
	case err != nil:
	case len(cases) != len(r.Cases) ||
		slices.ContainsFunc(r.Cases, func(c bug.Case) bool { return !slices.Contains(cases, c.Name) }):
		err = fmt.Errorf("bug.yaml: its cases are not the spec's, %v", cases)
	case registry[r.Name] != nil:
		err = fmt.Errorf("bug.yaml: the bug in %s is called %s too", registry[r.Name].Folder, r.Name)
	}
	if err != nil {
		// Each error begins with the file's name.
		mistakes = append(mistakes, fmt.Errorf("%s/%w", dir, err))
		return
	}
	r.Folder, registry[r.Name] = regexp.MustCompile(`^.*/reproducers/`).ReplaceAllString(dir, ""), r
}

// All returns the registered bugs by name.
func All() (all []*Reproducer) {
	for _, name := range slices.Sorted(maps.Keys(registry)) {
		all = append(all, registry[name])
	}
	return all
}

// Find returns the bug of that name, or nil.
func Find(name string) *Reproducer { return registry[name] }

// placeholder is the component of a new record.
const placeholder = "unknown"

// Check holds a record against its spec, and reads the spec's fixtures.
func (r *Reproducer) Check() error {
	cfg := config.Defaults(config.TargetLab)
	cfg.DryRun = true
	built, err := r.NewTopology(&topology.Env{
		Config: cfg.Clusters(), Name: "repro", Component: r.Component, Release: release.Release{Version: r.Reported},
	})
	c, unknown := component.Get(r.Component)
	liveOnly := !slices.ContainsFunc(r.Cases, func(c bug.Case) bool { return c.Needs != bug.LiveHub })
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", r.Name, err)
	case built.Kind() != r.Topology:
		err = fmt.Errorf("topology is %s, and the spec builds %s", r.Topology, built.Kind())
	case r.Topology != component.Bare && (r.Component == "" || r.Component == placeholder || liveOnly):
	case unknown != nil:
		err = unknown
	case !c.RunsIn(r.Topology) && !slices.Contains(c.StandIn, r.Topology):
		err = fmt.Errorf("the component %s runs in the topology %s, not in %s", c.Name, c.Topology(), r.Topology)
	}
	if err != nil {
		return fmt.Errorf("bug.yaml of %s: %w", r.Name, err)
	}
	return nil
}

// Labels are those of a bug's specs: its component, topology and trackers, each also as KEY:VALUE.
func Labels(record bug.Record) (labels []string) {
	add := func(key string, values ...string) {
		for _, value := range values {
			// Ginkgo keeps these characters for its queries.
			if value != "" && !strings.ContainsAny(value, "&|!,()/") {
				labels = append(labels, value, key+":"+value)
			}
		}
	}
	add("component", record.Component)
	add("topology", record.Topology)
	add("tracker", record.Keys()...)
	return labels
}

// Components returns those that this program declares, and those of the framework that its bugs use.
func Components() []*component.Component {
	return slices.DeleteFunc(component.All(), func(c *component.Component) bool {
		return c.IsProvided() && !slices.ContainsFunc(All(), func(r *Reproducer) bool {
			return r.Component == c.Name || r.Topology == c.Guests
		})
	})
}
