package plane

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// awaitPolicies returns once admission has the policies that are stored now. The server compiles them all at once, up
// to a second after a change, and does not say when. So this adds one that refuses a ConfigMap of a random name, and
// waits for that refusal.
func (p *Plane) awaitPolicies(ctx context.Context) error {
	meta := metav1.ObjectMeta{Name: "trial-" + strings.ToLower(rand.Text())}
	policy := &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: meta, Spec: admissionv1.ValidatingAdmissionPolicySpec{
		MatchConstraints: &admissionv1.MatchResources{ResourceRules: []admissionv1.NamedRuleWithOperations{{
			ResourceNames: []string{meta.Name},
			RuleWithOperations: admissionv1.RuleWithOperations{
				Operations: []admissionv1.OperationType{admissionv1.Create},
				Rule: admissionv1.Rule{
					APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"configmaps"},
				},
			},
		}}},
		Validations: []admissionv1.Validation{{Expression: "false"}},
	}}
	binding := &admissionv1.ValidatingAdmissionPolicyBinding{
		ObjectMeta: meta,
		Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
			PolicyName: meta.Name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
		},
	}
	if err := p.Ensure(ctx, policy, binding); err != nil {
		return err
	}
	return wait.For(ctx, "admission to compile its policies", rollbackTimeout, func(ctx context.Context) error {
		if err := p.tryWrite(ctx, meta.Name); err == nil || !strings.Contains(err.Error(), "Policy '"+meta.Name) {
			return errors.Join(errors.New("it has the old ones"), err)
		}
		return nil
	})
}
