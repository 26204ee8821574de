package apis

import "github.com/ocp-repro/ocp-repro/framework/evidence"

// MultiClusterEngines is the kind that says which MCE a hub runs.
var MultiClusterEngines = evidence.NewKind("multicluster.openshift.io", "v1", "MultiClusterEngine",
	"multiclusterengines")

// MultiClusterEngine is a hub's MCE installation.
type MultiClusterEngine = Object[struct{}, MultiClusterEngineStatus]

// MultiClusterEngineStatus gives the installed version.
type MultiClusterEngineStatus struct {
	CurrentVersion string `json:"currentVersion,omitempty"`
}

func init() { register[MultiClusterEngine](MultiClusterEngines) }
