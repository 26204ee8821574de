package acceptance_test

import (
	"context"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	steps "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	configv1 "github.com/openshift/api/config/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/bare"
	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/match"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// The approver is a component whose only object is its ClusterOperator, in which it says who asks for certificates.
const (
	approver         = "approver"
	approverVariable = "REPRO_TEST_APPROVER"
)

func playApprover() {
	cluster, err := kube.Connect(os.Getenv("KUBECONFIG"), ledger.Ledger{})
	if err != nil {
		panic(err)
	}
	ctx, api := context.Background(), cluster.Unrecorded
	for range time.Tick(100 * time.Millisecond) { // A request that fails is made up for by the next.
		operator := &configv1.ClusterOperator{ObjectMeta: metav1.ObjectMeta{Name: approver}}
		if api.Get(ctx, client.ObjectKeyFromObject(operator), operator) != nil {
			_ = api.Create(ctx, operator)
		}
		var request certificatesv1.CertificateSigningRequest
		_ = api.Get(ctx, client.ObjectKey{Name: "serving"}, &request)
		wanted := []configv1.ClusterOperatorStatusCondition{
			{Type: "Available", Status: "True", Message: fmt.Sprint(request.Spec.Username, request.Spec.Groups)},
		}
		if had := operator.Status; had.RelatedObjects != nil || had.Conditions == nil ||
			had.Conditions[0] != wanted[0] {
			operator.Status = configv1.ClusterOperatorStatus{Conditions: wanted}
			_ = api.Status().Update(ctx, operator)
		}
	}
}

func servingRequest() *certificatesv1.CertificateSigningRequest {
	_, key, err := ed25519.GenerateKey(nil)
	Expect(err).NotTo(HaveOccurred())
	request, err := x509.CreateCertificateRequest(nil, &x509.CertificateRequest{}, key)
	Expect(err).NotTo(HaveOccurred())
	return &certificatesv1.CertificateSigningRequest{
		ObjectMeta: metav1.ObjectMeta{Name: "serving"},
		Spec: certificatesv1.CertificateSigningRequestSpec{
			Request:    pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE REQUEST", Bytes: request}),
			SignerName: certificatesv1.KubeletServingSignerName, Usages: []certificatesv1.KeyUsage{"server auth"},
		},
	}
}

// askAsANode is the trigger of each case.
func askAsANode(ctx context.Context, hub *bare.Hub) bare.Object {
	node := hub.As("system:node:worker-0", "system:nodes")
	forbidden := MatchError(ContainSubstring(`User "system:node:worker-0" cannot list`))
	Expect(node.List(ctx, &corev1.SecretList{})).To(forbidden)
	Expect(node.Spoke.List(ctx, &certificatesv1.CertificateSigningRequestList{})).To(forbidden)
	Eventually(
		func() error { return node.List(ctx, &certificatesv1.CertificateSigningRequestList{}) },
	).Should(Succeed())
	steps.By("asking for a certificate")
	Expect(node.Create(ctx, servingRequest())).To(Succeed())
	return hub.Object("ClusterOperator", approver)
}

func init() {
	if filepath.Base(os.Args[0]) == approver {
		playApprover()
	} else if os.Getenv(approverVariable) == "" {
		return
	}
	component.Declare(component.Component{
		Name: approver, Kinds: component.Kinds{ClusterScoped: []evidence.Kind{evidence.ClusterOperators}},
		Command: func(context.Context, component.Site) (component.Command, error) { return component.Command{}, nil },
		Probe:   component.RestoresClusterOperator(approver),
	})
	const record = `{name: node-asks, title: t, topology: bare, component: approver, reported: "4.21", decides: report,
  cases: [{name: report}, {name: old-sign}, {name: at-rest}, {name: nobody}]}`
	const binding = `{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: nodes},
  roleRef: {kind: ClusterRole, name: "system:node-bootstrapper"}, subjects: [{kind: Group, name: "system:nodes"}]}`
	available, named := match.Condition("Available", "True"), HavePrefix("system:node:worker-0[system:nodes ")
	hub := bare.With(fstest.MapFS{"binding.yaml": {Data: []byte(binding)}}, bare.Spoke(component.Kinds{}))
	spec.Describe([]byte(record), hub, spec.Cases[*bare.Hub]{
		"report": func(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
			operator := askAsANode(ctx, hub)
			r.Once(ctx, "it names the node", operator.Message("Available"), named)
			return r.Stays(ctx, "the probe leaves it available", operator.Get, available)
		},
		"old-sign": func(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
			operator := askAsANode(ctx, hub)
			r.Once(ctx, "it is available", operator.Get, available)
			return r.Stays(ctx, "it stays so", operator.Get, available)
		},
		"at-rest": func(ctx context.Context, r *spec.Run, hub *bare.Hub) verdict.Finding {
			r.Once(ctx, "it names the node", askAsANode(ctx, hub).Message("Available"), named)
			return r.ComesToRest(ctx)
		},
		"nobody": func(_ context.Context, _ *spec.Run, hub *bare.Hub) verdict.Finding {
			hub.As("")
			return verdict.Finding{Verdict: verdict.Reproduced}
		},
	})
}

func TestASpecActsAsANodeTowardsAComponentWithOnlyAClusterOperator(t *testing.T) {
	needsNamespaces(t)
	t.Parallel()
	link := filepath.Join(t.TempDir(), approver)
	must(t, os.Symlink(program(), link))
	run := command(t.TempDir(), "run", "--focus", "node-asks", "--timers-settle", "200ms",
		"--component", approver+"="+executable(t, "#!/bin/sh\nexec '"+link+"'"))
	run.cmd.Env = append(run.cmd.Env, approverVariable+"=1")
	const unknown = verdict.Inconclusive
	results := run.start(t).verdicts(t, verdict.NotReproduced, unknown, unknown, unknown)
	for i, cause := range []string{"held before the trigger", "that answer the probe", "needs the name of a user"} {
		NewWithT(t).Expect(results[i+1].Reason).To(ContainSubstring(cause))
	}
}
