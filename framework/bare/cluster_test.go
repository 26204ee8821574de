package bare

import (
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

func TestAKindOfTwoGroupsIsTheCasesOwn(t *testing.T) {
	g, mapper := NewWithT(t), meta.NewDefaultRESTMapper(nil)
	theirs, own := evidence.Machines.GroupVersionKind, evidence.CAPIMachines.GroupVersionKind
	mapper.Add(theirs, meta.RESTScopeNamespace)
	mapper.Add(own, meta.RESTScopeNamespace)
	c, ambiguous := &Cluster{mapper: mapper}, MatchError(ContainSubstring("Machine is ambiguous"))
	g.Expect(c.find("Machine")).Error().To(ambiguous)

	c.own.Store(own.GroupKind(), true)
	g.Expect(c.find("Machine")).To(HaveField("GroupVersionKind", own))
	g.Expect(c.find("Machine.machine.openshift.io")).To(HaveField("GroupVersionKind", theirs))

	c.own.Store(theirs.GroupKind(), true)
	g.Expect(c.find("Machine")).Error().To(ambiguous)
}
