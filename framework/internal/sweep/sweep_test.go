package sweep

import (
	"context"
	"errors"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	machinev1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"github.com/ocp-repro/ocp-repro/framework/apis"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/kube"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
)

// fixture is a hub in memory, and one run's ledger.
type fixture struct {
	*WithT
	t       *testing.T
	hub     *kube.Cluster
	book    ledger.Ledger
	deleted []string
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{WithT: NewWithT(t), t: t, book: ledger.Ledger{Dir: t.TempDir(), Run: "run", Scope: "job"}}
	api := fake.NewClientBuilder().WithScheme(apis.Scheme).WithInterceptorFuncs(interceptor.Funcs{
		Delete: func(ctx context.Context, c client.WithWatch, o client.Object, options ...client.DeleteOption) error {
			f.deleted = append(f.deleted, o.GetName())
			return c.Delete(ctx, o, options...)
		},
	}).Build()
	f.hub = kube.Over(api, f.book)
	return f
}

func object(namespace, name string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, UID: types.UID(name)}}
}

// sweep returns what is left.
func (f *fixture) sweep() (left []string) {
	entries, err := f.book.Pending()
	f.Expect(err).To(Succeed())
	cfg := config.Sweep{Timeouts: config.Timeouts{Teardown: 100 * time.Millisecond}}
	f.Expect(undoAll(f.t.Context(), cfg, f.hub, f.book, entries)).To(Succeed())
	entries, err = f.book.Pending()
	f.Expect(err).To(Succeed())
	for _, entry := range entries {
		left = append(left, entry.String())
	}
	return left
}

func TestTheNewestGoesFirstAndTheMirrorLast(t *testing.T) {
	f := newFixture(t)
	f.Expect(f.hub.OpenMirror(t.Context(), time.Now())).To(Succeed())
	f.Expect(f.hub.CreateAll(t.Context(), object("a", "first"), object("a", "second"))).To(Succeed())
	f.Expect(f.hub.HasReceipt(t.Context(), "run")).To(BeFalse())
	f.Expect(f.sweep()).To(BeEmpty())
	f.Expect(f.deleted).To(HaveExactElements("second", "first", "job-ledger"))
	f.Expect(f.hub.HasReceipt(t.Context(), "run")).To(BeTrue())
}

func TestAnObjectIsTheRunsWhateverBecomesOfItsLabel(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	ours, theirs := object("a", "ours"), object("a", "theirs")
	f.Expect(f.hub.Create(ctx, ours)).To(Succeed())
	ours.Labels = nil
	f.Expect(f.hub.Unrecorded.Update(ctx, ours)).To(Succeed())
	f.Expect(f.hub.Unrecorded.Create(ctx, theirs)).To(Succeed())
	f.Expect(f.hub.Create(ctx, object("a", "theirs"))).NotTo(Succeed())
	f.Expect(f.sweep()).To(BeEmpty())
	f.Expect(f.deleted).To(HaveExactElements("ours"))
}

func TestWhatAStuckObjectNeedsIsKept(t *testing.T) {
	f, stuck := newFixture(t), object("a", "cluster")
	stuck.Finalizers = []string{"example.com/deprovision"}
	f.Expect(f.hub.OpenMirror(t.Context(), time.Now())).To(Succeed())
	f.Expect(f.hub.CreateAll(t.Context(), object("b", "unrelated"), object("a", "credentials"), stuck)).To(Succeed())
	f.Expect(f.sweep()).To(HaveExactElements(ContainSubstring("lists the rest"), ContainSubstring(
		"kept until ConfigMap a/cluster is gone"), ContainSubstring("held by example.com/deprovision")))
	f.Expect(f.deleted).To(HaveExactElements("cluster", "unrelated"))
}

func TestAPatchIsRestoredOnThatObjectAlone(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	kept, replaced := object("a", "kept"), object("a", "replaced")
	for _, o := range []*corev1.ConfigMap{kept, replaced} {
		o.Data = map[string]string{"size": "small"}
		f.Expect(f.hub.Unrecorded.Create(ctx, o)).To(Succeed())
		f.Expect(f.hub.Patch(ctx, o, func() { o.Data["size"] = "large" })).To(Succeed())
	}
	f.Expect(f.hub.Unrecorded.Delete(ctx, replaced)).To(Succeed())
	replaced.UID, replaced.ResourceVersion = "another", ""
	f.Expect(f.hub.Unrecorded.Create(ctx, replaced)).To(Succeed())
	f.Expect(f.sweep()).To(BeEmpty())
	f.Expect(errors.Join(f.hub.Refresh(ctx, kept), f.hub.Refresh(ctx, replaced))).To(Succeed())
	f.Expect([]string{kept.Data["size"], replaced.Data["size"]}).To(HaveExactElements("small", "large"))
}

func TestAbsenceFromAnotherHubIsNoRemoval(t *testing.T) {
	f := newFixture(t)
	elsewhere := ledger.Entry{Hub: "https://other", Action: ledger.Create, Object: kube.RefTo(object("a", "b"))}
	f.Expect(f.book.Add(elsewhere)).To(Succeed())
	f.Expect(f.sweep()).To(ConsistOf(ContainSubstring("it is on the hub https://other")))
}

func TestAnAddedPoolIsGoneOnlyWhenItsMachinesAre(t *testing.T) {
	f, machines := newFixture(t), map[string]*machinev1.Machine{"added": {}, "theirs": {}}
	for pool, machine := range machines {
		machine.Namespace, machine.Name = apis.MachineAPINamespace, pool+"-0"
		machine.Spec.Labels = map[string]string{ledger.PoolLabel: pool}
		f.Expect(f.hub.Unrecorded.Create(t.Context(), machine)).To(Succeed())
	}
	f.Expect(f.hub.IntendWorkers("added")).To(Succeed())
	f.Expect(f.sweep()).To(ConsistOf(ContainSubstring("there is still the Machine added-0")))
	f.Expect(f.hub.Unrecorded.Delete(t.Context(), machines["added"])).To(Succeed())
	f.Expect(f.sweep()).To(BeEmpty())
}
