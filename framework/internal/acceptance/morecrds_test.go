package acceptance_test

import (
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/ocp-repro/ocp-repro/framework/components/agent"
	"github.com/ocp-repro/ocp-repro/framework/components/autoscaler"
	"github.com/ocp-repro/ocp-repro/framework/components/autoscaleroperator"
	"github.com/ocp-repro/ocp-repro/framework/components/configoperator"
	"github.com/ocp-repro/ocp-repro/framework/components/hive"
	"github.com/ocp-repro/ocp-repro/framework/components/hypershift"
	"github.com/ocp-repro/ocp-repro/framework/components/ingress"
)

// addCRDsFromElsewhere gives a component's fixtures the neighbours' CRDs that the folder crds lacks. OpenShift's come
// with the module of its API. The agent provider's Cluster API objects have the fields of two versions, so fit none.
func addCRDsFromElsewhere(t *testing.T, dir, name string) {
	api := strings.TrimSpace(succeeds(t, checkout, "go", "list", "-m", "-f", "{{.Dir}}", "github.com/openshift/api"))
	config := func(names ...string) (patterns []string) {
		for _, name := range names {
			patterns = append(patterns, api+"/config/v1/zz_generated.crd-manifests/*_"+name+".crd.yaml")
		}
		return patterns
	}
	assets := contractData(t, "component-crds", hypershift.Component.Name, "cmd/install/assets/crds")
	for _, pattern := range map[string][]string{
		hive.Component.Name: append(config("infrastructures-Default"), api+"/route/v1/*/routes.crd.yaml"),
		autoscaleroperator.Component.Name: config("infrastructures-Default", "apiservers-Default", "featuregates",
			"clusteroperators"),
		ingress.Component.Name: config("infrastructures-Default", "apiservers-Default", "featuregates",
			"clusterversions-Default", "dnses", "ingresses", "networks"),
		configoperator.Component.Name: config("authentications-Default", "builds", "projects", "proxies"),
		autoscaler.Component.Name: {
			assets + "/cluster-api/*_machines*.yaml", assets + "/*/*_machinedeployments.yaml",
		},
		agent.Component.Name: {assets + "/*/*/hostedcontrolplanes-*.yaml"},
	}[name] {
		files, err := filepath.Glob(pattern)
		NewWithT(t).Expect(files, err).NotTo(BeEmpty(), pattern)
		for _, file := range files {
			var definition apiextensionsv1.CustomResourceDefinition
			must(t, yaml.Unmarshal([]byte(readText(t)(file)), &definition))
			hypershift.Component.Checkout.AdaptCRD(&definition) // It leaves Cluster API with one version.
			text, err := yaml.Marshal(definition)
			must(t, err)
			save(t, filepath.Join(dir, definition.Name+".yaml"), text)
		}
	}
}
