package assisted

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// cancelsInstalls reports whether an MCE lets a host leave an existing cluster while it installs.
func cancelsInstalls(mce release.Version) bool {
	return mce.Stream().Compare(release.Stream{Major: 2, Minor: 9}) >= 0
}

// Assumed lists what the lab takes as given of an MCE's service and its hosts.
func Assumed(mce release.Version) []string {
	unbinding := "assisted-service refuses to unbind a host while it installs, " +
		"as its webhook does up to MCE 2.8 (a4d9f34d2)"
	if cancelsInstalls(mce) {
		unbinding = "assisted-service unbinds a host while it installs, as it does from MCE 2.9 (c95283aa6, 3345dc1e8)"
	}
	return []string{
		unbinding,
		"hosts install in seconds, but a released one is back in discovery only once its AgentMachine has let go: " +
			"a real reboot takes minutes, and cluster-api-provider-agent c59d4422 looks every 5s",
	}
}

// admissionRule plays the service's webhook.
func admissionRule(
	mce release.Version,
) (*admissionv1.ValidatingAdmissionPolicy, *admissionv1.ValidatingAdmissionPolicyBinding) {
	allowed := `!oldObject.?status.debugInfo.state.orValue("").matches("^(installing|preparing)") ||
		object.spec.?clusterDeploymentName == oldObject.spec.?clusterDeploymentName`
	if cancelsInstalls(mce) {
		allowed += ` || !has(object.spec.clusterDeploymentName)`
	}
	meta := metav1.ObjectMeta{Name: "agent-validator"}
	rule := admissionv1.RuleWithOperations{
		Operations: []admissionv1.OperationType{admissionv1.Update},
		Rule: admissionv1.Rule{
			APIGroups:   []string{apis.Agents.Group},
			APIVersions: []string{"*"},
			Resources:   []string{apis.Agents.Plural},
		},
	}
	policy := &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: meta, Spec: admissionv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: &admissionv1.MatchResources{
			ResourceRules: []admissionv1.NamedRuleWithOperations{{RuleWithOperations: rule}},
		},
		Validations: []admissionv1.Validation{{
			Expression: allowed,
			Message:    "the cluster of an Agent cannot change while it installs",
		}},
	}}
	return policy, &admissionv1.ValidatingAdmissionPolicyBinding{
		ObjectMeta: meta,
		Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
			PolicyName: meta.Name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
		},
	}
}
