// Package spec is what the author of a bug calls: it registers the bug, and gives each case its steps and judges.
package spec

import (
	"context"
	"maps"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/trial"
	"github.com/ocp-repro/ocp-repro/framework/topology"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Cases gives each case of a record its steps. They run in the record's order and share the topology,
// and each must also work alone.
type Cases[T topology.Topology] map[string]func(context.Context, *Run, T) verdict.Finding

// Describe registers a bug. A mistake in its record stops the program at its start, with the file's name.
func Describe[T topology.Topology](record []byte, given func(*topology.Env) (T, error), cases Cases[T]) bool {
	dir, importPath := bugsPackage()
	catalogue.Register(&catalogue.Reproducer{
		Package:     importPath,
		NewTopology: func(env *topology.Env) (topology.Topology, error) { return given(env) },
		Steps: func(ctx context.Context, c *trial.Case) verdict.Finding {
			r := newRun(ctx, c)
			return r.conclude(ctx, cases[c.Result.Case](ctx, r, c.Topology.(T)))
		},
	}, dir, record, slices.Sorted(maps.Keys(cases)))
	return true
}

// bugsPackage is that of the code that called Describe, or a topology's Describe that stands for it.
func bugsPackage() (dir, importPath string) {
	callers := make([]uintptr, 8)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)]) // Past Callers, this function and Describe.
	for {
		if frame, more := frames.Next(); !more || !strings.HasSuffix(frame.Function, ".Describe") {
			above, function := path.Split(frame.Function)
			name, _, _ := strings.Cut(function, ".")
			return path.Dir(frame.File), above + name
		}
	}
}
