package awscluster

import (
	"testing"

	. "github.com/onsi/gomega"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

func TestOnlyTheRunsOwnInfraIDIsDestroyed(t *testing.T) {
	g := NewWithT(t)
	entry := ledger.Entry{
		Run:    "ours",
		Object: ledger.Ref{Namespace: "n", Name: "c"},
		AWS:    ledger.Infrastructure{InfraID: "id"},
	}
	of := func(run string) map[string]string { return map[string]string{ledger.RunLabel: run} }
	hosted := func(name, infraID, run string) []hyperv1.HostedCluster {
		return []hyperv1.HostedCluster{
			{
				ObjectMeta: metav1.ObjectMeta{Namespace: "n", Name: name, Labels: of(run)},
				Spec:       hyperv1.HostedClusterSpec{InfraID: infraID},
			},
		}
	}
	g.Expect(claims{
		hubInfraID: "hub", clusters: hosted("c", "id", "ours"), vpcTags: []map[string]string{of("ours")},
	}.objection(entry)).
		To(Succeed())
	g.Expect(claims{hubInfraID: "hub", clusters: hosted("other", "other", "theirs")}.objection(entry)).To(Succeed())
	for objection, c := range map[string]claims{
		"the management cluster's own": {hubInfraID: "id"},
		`has the infra ID "other"`:     {clusters: hosted("c", "other", "ours")},
		"HostedCluster n/c, which":     {clusters: hosted("c", "id", "theirs")},
		"HostedCluster n/other, which": {clusters: hosted("other", "id", "ours")},
		"a VPC that this run did not":  {vpcTags: []map[string]string{of("ours"), nil}},
	} {
		g.Expect(c.objection(entry)).To(MatchError(ContainSubstring(objection)))
	}
	g.Expect(claims{}.objection(ledger.Entry{Run: "ours"})).To(MatchError(ContainSubstring("names no infra ID")))
}
