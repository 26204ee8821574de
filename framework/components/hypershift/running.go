package hypershift

import (
	"embed"

	"github.com/ocp-repro/ocp-repro/framework/bare"
)

//go:embed running/*.yaml
var running embed.FS

// Running gives a bare hub the HostedCluster "demo" on the Agent platform, with what its control plane would have
// made by the time that a NodePool can get Machines. That lies in the case's namespace plus "-demo".
var Running = bare.Fixtures(running)
