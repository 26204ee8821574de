package labinfo

import (
	"context"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Settings come after a component's own arguments and variables.
type Settings struct {
	Args, Env []string
	// Files are written to its working folder, by name.
	Files map[string]string
}

// Order is what a case needs of a bare hub.
type Order struct {
	// Name is the job's.
	Name, Component string
	Version         release.Version
	// Servers has, for a variable of the component's, the Unix socket of an HTTP server whose URL it gets.
	Servers map[string]string
	// Kinds are more for the hub. SpokeKinds are for the second API server that Spoke asks for.
	Kinds      component.Kinds
	Spoke      bool
	SpokeKinds component.Kinds
	// Controllers asks for the controller manager, and Nodes for a scheduler and workers too.
	Controllers bool
	Nodes       int
}

// Opened is the answer.
type Opened struct {
	// Kubeconfig is a file for the hub.
	Kubeconfig string
	// SpokeAdmin is the text of a kubeconfig for the spec, and SpokeComponent of one that leads through the proxy.
	SpokeAdmin, SpokeComponent string
}

// Borrower is a topology that each case borrows from the lab. It needs no ledger, as giving it back undoes everything.
type Borrower interface {
	// Order is known before there is a lab, so that a pool can start the servers ahead of time.
	Order() Order
	// UseLab comes before Build, which gives the topology's Env its hub.
	UseLab(*Client, Faults)
	Discard() error
	// Others are its API servers beside the hub's, which must answer all through a case.
	Others() []*kube.Cluster
}

// Faults is a case's part in them.
type Faults interface {
	// SetFault returns the fault's number.
	SetFault(context.Context, verdict.Fault) (int, error)
	// BeforeWrite comes before each start of the program, and before each write of the spec.
	BeforeWrite(context.Context) error
}
