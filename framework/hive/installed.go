package hive

import (
	"embed"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

//go:embed installed/*.yaml
var installed embed.FS

// Installed gives a bare hub the ClusterDeployment "demo", installed on AWS, and a spoke with what Hive reads there.
// The cluster's name is demo too, and its infra ID demo-x7k2.
var Installed = bare.All(
	bare.Spoke(component.Kinds{
		Namespaced:    []evidence.Kind{evidence.Machines, evidence.MachineSets, evidence.MachineAutoscalers},
		ClusterScoped: []evidence.Kind{evidence.ClusterAutoscalers, evidence.ClusterVersions, evidence.Infrastructures},
	}),
	bare.Fixtures(installed),
)
