package awscluster

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/ocp-repro/ocp-repro/framework/topology"
)

func TestARoleIsANameOrAnARN(t *testing.T) {
	a := newAccount(t, "")
	for role, good := range map[string]bool{
		"cli": true, "arn:aws:iam::123456789012:role/cli": true, "arn:aws-cn:iam::123456789012:role/team/cli": true,
		"arn:aws:iam::123456789012:user/cli": false, "role/cli": false, "my cli": false, "arn:aws": false,
	} {
		a.env.Config.AWS.RoleARN = role
		_, err := New(a.env)
		a.Expect(err == nil).To(Equal(good), role)
	}
}

// MCE takes over the namespace that has a HostedCluster's name.
func TestAClusterIsNotNamedAfterItsNamespace(t *testing.T) {
	a := newAccount(t, "")
	a.Expect(New(a.env)).To(HaveField("HostedCluster().Name", Not(Equal(a.env.Namespace().Name))))
}

func TestAManagementNodeExpiresAndAdmitsTheWholeControlPlane(t *testing.T) {
	a := newAccount(t, "")
	cluster, err := New(a.env)
	a.Expect(err).To(Succeed())
	cluster.Dedicate()
	var model machinev1.MachineSet
	model.Spec.Template.Spec.ProviderSpec.Value = &runtime.RawExtension{
		Raw: []byte(`{"tags": [{"name": "team", "value": "qe"}, {"name": "expirationDate", "value": "2000"}]}`),
	}
	a.Expect(cluster.Node.plan(model)).To(Succeed())

	machine := cluster.Node.set.Spec.Template.Spec
	var provider machinev1.AWSMachineProviderConfig
	a.Expect(json.Unmarshal(machine.ProviderSpec.Value.Raw, &provider)).To(Succeed())
	a.Expect(provider.Tags).To(ConsistOf(HaveField("Name", "team"), HaveField("Value", "run"),
		machinev1.TagSpecification{Name: topology.ExpiryTag, Value: a.env.AWSTags()[topology.ExpiryTag]}))
	a.Expect(machine.Taints).To(ConsistOf(corev1.Taint{
		Key:    "hypershift.openshift.io/cluster",
		Value:  "job-job-aws",
		Effect: corev1.TaintEffectNoSchedule,
	}))
}
