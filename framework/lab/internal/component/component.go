// Package component is the seam where a real build replaces a stand-in, and publishes which of the two ran.
package component

import (
	"context"
	"sync"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// The components.
const (
	ClusterAutoscaler = "cluster-autoscaler"
	IngressOperator   = "ingress-operator"
	AgentProvider     = "agent-provider"
	MachineConfig     = "machine-config"
)

// Invocation is a component as its operator would start it.
type Invocation struct {
	Name string
	// Cluster is the one that it talks to, and Board the entry that its source goes on.
	Cluster   *plane.Plane
	Board     Entry
	Args, Env []string
	// StandIn plays the component until its context ends.
	StandIn func(context.Context) error

	// Prepare, if set, adds what only the real program needs of its cluster.
	Prepare func(context.Context) error
	// Ready says what the real program has yet to do to show that it works.
	Ready func(context.Context) error
	// FixedPorts marks a program with a port that no flag moves.
	FixedPorts bool
}

// Set decides what plays each component.
type Set struct {
	Builds map[string]config.Build
	// StartTimeout is how long a real program has to become ready.
	StartTimeout time.Duration

	mu           sync.Mutex
	reservations map[worker]reservation
}

// Run plays a component until ctx ends.
func (s *Set) Run(ctx context.Context, call Invocation) error {
	build, isReal := s.Builds[call.Name]
	if !isReal {
		if err := call.Board.Add(ctx, StandIns(call.Name)); err != nil {
			return err
		}
		return call.StandIn(ctx)
	}
	if err := call.Board.Add(ctx, realInfo(build)); err != nil {
		return err
	}
	return s.runProgram(ctx, build, call)
}

// Offered says which components will be real in a cluster that runs them.
func (s *Set) Offered() (info labinfo.Info) {
	for name := range s.Builds {
		info.Offered = append(info.Offered, name)
	}
	return info
}

func realInfo(build config.Build) labinfo.Info {
	return labinfo.Info{Components: []verdict.Component{{Name: build.Name, Source: build.Source, Digest: build.Digest}}}
}

// StandIns says that the lab plays the named parts itself.
func StandIns(names ...string) (info labinfo.Info) {
	for _, name := range names {
		info.Components = append(info.Components, verdict.Component{Name: name, Source: verdict.StandIn})
	}
	return info
}
