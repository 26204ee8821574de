package launcher

import (
	"context"
	"fmt"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/ocp-repro/ocp-repro/framework/components/machineconfig"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/nodesizing"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// Sizing is how one cluster's nodes are sized, with the stand-in's input.
type Sizing struct {
	Info Entry
	// Hosted is set for a cluster whose control plane runs elsewhere.
	Hosted  bool
	Table   facts.Sizing
	Assumed string
	// Guess says why Table may be wrong, or is empty.
	Guess string
}

// worker is all that the real script's answer depends on.
type worker struct {
	shape  facts.Shape
	hosted bool
}

type reservation struct {
	kube.Resources
	err error
}

// Reserved returns what the system keeps of a node.
func (s *Launcher) Reserved(ctx context.Context, sizing Sizing, shape facts.Shape) (kube.Resources, error) {
	build, isReal := s.Builds[machineconfig.Component.Name]
	if !isReal {
		info := StandIns(machineconfig.Component.Name)
		if info.Assumed = []string{sizing.Assumed}; sizing.Guess != "" {
			info.Guessed = map[string]string{machineconfig.Component.Name: sizing.Guess}
		}
		sizing.Info.Add(info)
		return sizing.Table.Reserved(shape), nil
	}
	// The answer outlives this caller, so it must not be one about the caller's context.
	reserved := s.reservation(context.WithoutCancel(ctx), build.Path, worker{shape, sizing.Hosted})
	sizing.Info.Add(realInfo(build))
	if reserved.err != nil {
		sizing.Info.Fail(fmt.Errorf("the real %s: %w", machineconfig.Component.Name, reserved.err))
	}
	return reserved.Resources, reserved.err
}

// reservation runs the script once for each kind of worker.
func (s *Launcher) reservation(ctx context.Context, templates string, w worker) reservation {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known, ok := s.reservations[w]; ok {
		return known
	}
	node := nodesizing.Node{
		Memory:   *resource.NewQuantity(w.shape.Capacity().Memory, resource.BinarySI),
		CPUs:     w.shape.CPUs,
		Topology: configv1.HighlyAvailableTopologyMode,
	}
	if w.hosted {
		node.Topology = configv1.ExternalTopologyMode
	}
	reserved, err := nodesizing.Reservation(ctx, templates, node)
	if s.reservations == nil {
		s.reservations = map[worker]reservation{}
	}
	s.reservations[w] = reservation{
		kube.Resources{MilliCPU: reserved.CPU.MilliValue(), Memory: reserved.Memory.Value()},
		err,
	}
	return s.reservations[w]
}
