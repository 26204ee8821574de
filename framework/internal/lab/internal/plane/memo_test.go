package plane

import (
	"context"
	"io"
	"log"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/binaries"
)

// counting counts the reads that reach the API server.
type counting struct {
	client.Client
	reads int
}

func (c *counting) Get(ctx context.Context, key client.ObjectKey, into client.Object, o ...client.GetOption) error {
	c.reads++
	return c.Client.Get(ctx, key, into, o...)
}

func (c *counting) List(ctx context.Context, into client.ObjectList, o ...client.ListOption) error {
	c.reads++
	return c.Client.List(ctx, into, o...)
}

func startPlane(t *testing.T, options Options) *Plane {
	if os.Getenv("REPRO_TEST_LAB") == "" {
		t.Skip("starts an API server: run make test, or set REPRO_TEST_LAB=1")
	}
	g := NewWithT(t)
	store, err := binaries.NewStore("", io.Discard)
	g.Expect(err).To(Succeed())
	dir, err := os.MkdirTemp("", "") // The test's own is too long for a socket.
	g.Expect(err).To(Succeed())
	host := &Host{Dir: dir, Binaries: store, Log: log.New(io.Discard, "", 0)}
	t.Cleanup(func() { host.Close(); g.Expect(os.RemoveAll(dir)).To(Succeed()) })
	g.Expect(host.Open(t.Context())).To(Succeed())
	options.Stream, options.Failed = facts.Streams[len(facts.Streams)-1], func(err error) { t.Error(err) }
	p, err := host.Start(t.Context(), options)
	g.Expect(err).To(Succeed())
	t.Cleanup(p.Stop)
	return p
}

func TestAMemoSavesReadsAndMissesNoChange(t *testing.T) {
	p := startPlane(t, Options{APIOnly: true, Uncached: true, Namespaced: []evidence.Kind{evidence.NodePools}})
	g, ctx, server := NewWithT(t), t.Context(), &counting{Client: p.Client.(*memo).Client}
	p.Client.(*memo).Client = server
	app, pod := map[string]string{"a": "b"}, corev1.PodSpec{Containers: []corev1.Container{{Name: "a", Image: "a"}}}
	for object, list := range map[client.Object]client.ObjectList{
		&hyperv1.NodePool{}: &hyperv1.NodePoolList{}, &corev1.Node{}: &corev1.NodeList{},
		&corev1.Namespace{}: &corev1.NamespaceList{}, &corev1.Pod{Spec: pod}: &corev1.PodList{},
		&corev1.Service{Spec: corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone}}: &corev1.ServiceList{},
		&appsv1.Deployment{Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: app},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: app}, Spec: pod},
		}}: &appsv1.DeploymentList{},
	} {
		if object.SetName("one"); isNamespaced(g, p, object) {
			object.SetNamespace(metav1.NamespacePublic)
		}
		for _, change := range []func() error{
			func() error { return nil },
			func() error { return p.Create(ctx, object) },
			func() error { return p.Change(ctx, object, func() { object.SetAnnotations(app) }) },
			func() error { return p.Delete(ctx, object) },
		} {
			g.Expect(change()).To(Succeed())
			for _, in := range []client.InNamespace{"", client.InNamespace(object.GetNamespace())} {
				truth := list.DeepCopyObject().(client.ObjectList)
				g.Expect(server.List(ctx, truth, in)).To(Succeed())
				want, err := meta.ExtractList(truth)
				g.Expect(err).To(Succeed())
				g.Expect(p.List(ctx, list, in)).To(Succeed())
				g.Expect(meta.SetList(list, nil)).To(Succeed()) // What a caller does to an answer is its own affair.
				before := server.reads
				g.Expect(p.List(ctx, list, in)).To(Succeed())
				g.Expect(meta.ExtractList(list)).To(ConsistOf(want))
				g.Expect(server.reads).To(Equal(before), "%T", list)
			}
			key := client.ObjectKeyFromObject(object)
			truth, got := object.DeepCopyObject().(client.Object), object.DeepCopyObject().(client.Object)
			g.Expect(p.Get(ctx, key, got) == nil).To(Equal(server.Get(ctx, key, truth) == nil))
			g.Expect(got).To(Equal(truth))
			if before := server.reads; p.Get(ctx, key, got) == nil {
				g.Expect(server.reads).To(Equal(before), "%T", got)
			}
		}
	}
}

func isNamespaced(g Gomega, p *Plane, object client.Object) bool {
	namespaced, err := p.IsObjectNamespaced(object)
	g.Expect(err).To(Succeed())
	return namespaced
}
