package labinfo

import (
	"path/filepath"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// ControlSocket is where a lab with a bare hub takes orders, as JSON-RPC. It lies beside the hub's kubeconfig.
// One connection has the hub at a time, and all that it did is undone when it closes.
func ControlSocket(kubeconfig string) string {
	return filepath.Join(filepath.Dir(kubeconfig), "control.sock")
}

// MetricsSocket leads to the metrics of the component on a bare hub.
func MetricsSocket(kubeconfig string) string {
	return filepath.Join(filepath.Dir(kubeconfig), "metrics.sock")
}

// The calls.
const (
	// Open takes an Order, and gives Opened once the component is ready.
	Open = "Lab.Open"
	// Restart takes Settings.
	Restart = "Lab.Restart"
	// Close takes nothing.
	Close = "Lab.Close"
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
	Settings        Settings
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
	// SpokeAdmin is the text of a kubeconfig for the spec, and SpokeComponent of one whose requests are audited.
	SpokeAdmin, SpokeComponent string
	Values                     map[string]string
}

// ComponentUser is the user of SpokeComponent.
const ComponentUser = "ocp-repro:component"
