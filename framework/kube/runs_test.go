package kube

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

func TestARunHasExpiredOnlyWhenAllOfItHas(t *testing.T) {
	past, future := time.Now().Add(-time.Minute).Format(time.RFC3339), time.Now().Add(time.Hour).Format(time.RFC3339)
	hub := fake.NewClientBuilder()
	for scope, of := range map[string]struct{ run, expires string }{
		"a": {"over", past}, "b": {"over", past}, "c": {"young", future}, "d": {"partly", past},
		"e": {"partly", future}, "f": {"lifted", ""}, "g": {"garbled", "yesterday"}, "h": {"", past},
	} {
		mirror := mirrorOf(scope)
		mirror.Labels = map[string]string{ledger.RunLabel: of.run}
		mirror.Annotations = map[string]string{ExpiryAnnotation: of.expires}
		hub.WithObjects(mirror)
	}
	NewWithT(t).Expect(Over(hub.Build(), ledger.Ledger{}).Expired(t.Context())).To(ConsistOf("over"))
}
