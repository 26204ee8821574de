package kube

import (
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta/testrestmapper"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

func TestWhatCannotBeUndoneIsRefused(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	meta := func(namespace, name string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: namespace, Name: name}
	}
	theirs, child := &corev1.Pod{ObjectMeta: meta("other", "pod")}, &corev1.Pod{ObjectMeta: meta("other", "child")}
	child.OwnerReferences = []metav1.OwnerReference{{Name: "parent", Controller: new(true)}}
	inside := &corev1.Pod{ObjectMeta: meta("own", "pod")}
	secret := &corev1.Secret{ObjectMeta: meta("other", "key"), Data: map[string][]byte{"tls.key": []byte("old")}}
	api := fake.NewClientBuilder().WithRESTMapper(testrestmapper.TestOnlyStaticRESTMapper(apis.Scheme)).
		WithObjects(theirs, child, inside, secret).Build()
	hub := Over(api, ledger.Ledger{Dir: t.TempDir(), Run: "run"})
	g.Expect(hub.Create(ctx, &corev1.Namespace{ObjectMeta: meta("", "own")})).To(Succeed())

	for _, err := range []error{
		hub.Delete(ctx, theirs), hub.Status().Update(ctx, theirs),
		hub.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace("other")),
		hub.DeleteAllOf(ctx, &corev1.Node{}, client.InNamespace("own")),
	} {
		g.Expect(err).To(MatchError(ContainSubstring("could not undo")))
	}
	g.Expect(hub.Patch(ctx, secret, func() { secret.Data = nil })).To(MatchError(ContainSubstring("Secret's data")))
	g.Expect(errors.Join(hub.Delete(ctx, child), hub.Status().Update(ctx, inside), hub.Delete(ctx, inside))).
		To(Succeed())
	g.Expect(hub.Ledger().Pending()).To(ConsistOf(HaveField("Object.Name", "own")))
}
