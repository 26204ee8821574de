// Package spec runs reproducers as Ginkgo specs: it starts or reaches the hub, builds the topology,
// turns each case into a result, and cleans up.
package spec

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/bug"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Cases gives each case of a record its steps. They run in the record's order and share the topology,
// and each must also work alone.
type Cases[T topology.Topology] map[string]func(context.Context, *Run, T) verdict.Finding

// Reproducer is a registered bug.
type Reproducer struct {
	bug.Record
	// NewTopology reads the user's files and prepares the clusters, without touching a hub.
	NewTopology func(*topology.Env) (topology.Topology, error)
	runCase     func(context.Context, string, *Run, topology.Topology) verdict.Finding
}

var registry = map[string]*Reproducer{}

// Describe registers a bug. The record is compiled in, so a mistake in it panics at start-up.
func Describe[T topology.Topology](record []byte, given func(*topology.Env) (T, error), cases Cases[T]) *Reproducer {
	parsed, err := bug.Parse(record)
	if err != nil {
		panic(err)
	}
	if len(cases) != len(parsed.Cases) || slices.ContainsFunc(parsed.Cases, func(c bug.Case) bool { return cases[c.Name] == nil }) {
		panic(fmt.Sprintf("%s: the spec's cases %v are not those of bug.yaml", parsed.Name, slices.Sorted(maps.Keys(cases))))
	}
	if registry[parsed.Name] != nil {
		panic(parsed.Name + " is registered twice")
	}
	registry[parsed.Name] = &Reproducer{
		Record:      parsed,
		NewTopology: func(env *topology.Env) (topology.Topology, error) { return given(env) },
		runCase: func(ctx context.Context, name string, r *Run, t topology.Topology) verdict.Finding {
			return cases[name](ctx, r, t.(T))
		},
	}
	return registry[parsed.Name]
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
