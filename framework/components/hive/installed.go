package hive

import (
	"embed"
	"strings"

	"github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	hivev1 "github.com/openshift/hive/apis/hive/v1"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/match"
)

var (
	//go:embed fixtures/spoke
	spokeFixtures embed.FS
	//go:embed fixtures/aws
	awsFixtures embed.FS
)

// Reachable gives a bare hub a spoke with a control-plane Machine, and its kubeconfig in the Secret
// demo-admin-kubeconfig. The spec adds a ClusterDeployment, and the spoke's Infrastructure.
var Reachable = bare.All(bare.Spoke(component.Kinds{
	Namespaced:    []evidence.Kind{evidence.Machines, evidence.MachineSets, evidence.MachineAutoscalers},
	ClusterScoped: []evidence.Kind{evidence.ClusterAutoscalers, evidence.ClusterVersions, evidence.Infrastructures},
}), bare.Fixtures(spokeFixtures))

// Installed adds the ClusterDeployment demo, on AWS, whose infrastructure ID is demo-x7k2.
var Installed = bare.All(Reachable, bare.Fixtures(awsFixtures))

// Controllers are those that the manager runs beside machinepool.
func Controllers(names ...string) bare.Option {
	return bare.Args("--controllers=" + strings.Join(names, ","))
}

// DropLabel is a patch for a ClusterDeployment. The clusterdeployment controller undoes it first thing, so
// Labelled then shows that it has seen all that came before.
const DropLabel = `{metadata: {labels: {` + hivev1.HiveClusterPlatformLabel + `: null}}}`

// Labelled matches a ClusterDeployment that has its platform's label.
func Labelled() types.GomegaMatcher {
	return match.Field("metadata.labels", gomega.HaveKey(hivev1.HiveClusterPlatformLabel))
}
