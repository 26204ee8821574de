// Package component is the seam where a real build replaces a stand-in, and publishes which of the two ran.
package component

import (
	"context"

	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/facts"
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
}

// Set decides what plays each component.
type Set struct{}

// Run plays a component until ctx ends.
func (s *Set) Run(ctx context.Context, call Invocation) error {
	if err := call.Board.Add(ctx, StandIns(call.Name)); err != nil {
		return err
	}
	return call.StandIn(ctx)
}

// Sizing is how one cluster's nodes are sized, with the stand-in's input.
type Sizing struct {
	Board Entry
	// Hosted is set for a cluster whose control plane runs elsewhere.
	Hosted  bool
	Table   facts.Sizing
	Assumed string
}

// Reserved returns what the system keeps of a node.
func (s *Set) Reserved(ctx context.Context, sizing Sizing, shape facts.Shape) (kube.Resources, error) {
	info := StandIns(MachineConfig)
	info.Assumed = []string{sizing.Assumed}
	return sizing.Table.Reserved(shape), sizing.Board.Add(ctx, info)
}

// StandIns says that the lab plays the named parts itself.
func StandIns(names ...string) (info labinfo.Info) {
	for _, name := range names {
		info.Components = append(info.Components, verdict.Component{Name: name, Source: verdict.StandIn})
	}
	return info
}
