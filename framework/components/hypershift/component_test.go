package hypershift_test

import (
	"os"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/components/hypershift"
)

// hypershiftCheckout has the least that passes for one. Like upstream's, its Machines are stored as v1beta2.
func hypershiftCheckout(t *testing.T, assets, imported string) string {
	other := &fstest.MapFile{Data: []byte(`{kind: CustomResourceDefinition, metadata: {name: other}}`)}
	dir := t.TempDir()
	NewWithT(t).Expect(os.CopyFS(dir, fstest.MapFS{
		assets + "/hypershift-operator/zz_generated.crd-manifests/nodepools-Default.crd.yaml": other,
		assets + "/cluster-api-provider-agent/agentmachines.yaml":                             other,
		"test/integration/framework/assets/0podmonitorCustomResourceDefinition.yaml":          other,
		assets + "/cluster-api/cluster.x-k8s.io_machines.yaml": {Data: []byte(`{kind: CustomResourceDefinition,
			spec: {group: cluster.x-k8s.io, versions: [{name: v1beta1}, {name: v1beta2, storage: true}]}}`)},
		"hypershift-operator/controllers/nodepool/capi.go": {
			Data: []byte(`import capiv1 "sigs.k8s.io/cluster-api/api/` + imported + `"`),
		},
	})).To(Succeed())
	return dir
}

func TestHyperShiftGetsTheClusterAPIThatItImportsWhereverItsCRDsLie(t *testing.T) {
	for _, test := range []struct{ assets, imported, served string }{
		{"cmd/install/assets", "v1beta1", "v1beta1"},
		{"cmd/install/assets/crds", "core/v1beta1", "v1beta1"},
		{"cmd/install/assets/crds", "core/v1beta2", "v1beta2"},
	} {
		t.Run(test.imported, func(t *testing.T) {
			source, err := hypershift.Component.ReadSource(hypershiftCheckout(t, test.assets, test.imported))
			NewWithT(t).Expect(source.CRDs, err).To(ContainElement(HaveField("Spec.Versions", HaveExactElements(
				And(HaveField("Name", test.served), HaveField("Served", true), HaveField("Storage", true))))))
		})
	}
}
