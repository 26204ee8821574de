package lab

import (
	"context"
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/internal/fixture"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/pool"
)

//go:embed testdata
var messes embed.FS

const patience = 2 * time.Minute

// contents has every object that a cluster's caches serve, without its revision.
func contents(t *testing.T, loan *pool.Loan) map[string]string {
	g, all := NewWithT(t), map[string]string{}
	groups, err := loan.Clientset.Discovery().ServerPreferredResources()
	g.Expect(err).NotTo(HaveOccurred())
	resources, err := discovery.GroupVersionResources(
		discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "watch"}}, groups))
	g.Expect(err).NotTo(HaveOccurred())
	for resource := range resources {
		list, err := dynamic.NewForConfigOrDie(loan.Config).Resource(resource).
			List(t.Context(), metav1.ListOptions{ResourceVersion: "0"})
		g.Expect(err).NotTo(HaveOccurred())
		all[resource.String()] = "served"
		for _, object := range list.Items {
			if object.SetResourceVersion(""); !strings.HasPrefix(object.GetName(), "apiserver-") {
				all[fmt.Sprint(resource, object.GetNamespace(), object.GetName())] = fmt.Sprint(object.Object)
			}
		}
	}
	return all
}

func create(t *testing.T, loan *pool.Loan, file string) {
	g := NewWithT(t)
	text, err := messes.ReadFile("testdata/" + file)
	g.Expect(err).NotTo(HaveOccurred())
	objects, err := fixture.Decode(file, text)
	g.Expect(err).NotTo(HaveOccurred())
	for _, object := range objects {
		g.Expect(fixture.Create(t.Context(), loan.Client, "default", object)).To(Succeed())
	}
}

// makeMess leaves all that a case can, but for what costs the server. It fails if any of an earlier mess is left.
func makeMess(t *testing.T, loan *pool.Loan) {
	g, ctx := NewWithT(t), t.Context()
	create(t, loan, "mess.yaml")
	loan.Go(func(ctx context.Context) error { return loan.RunControllers(ctx, false) })
	g.Eventually(func() ([]appsv1.ReplicaSet, error) {
		var sets appsv1.ReplicaSetList
		err := loan.List(ctx, &sets)
		return sets.Items, err
	}, patience).ShouldNot(BeEmpty(), "the controller manager is at work")
	g.Expect(loan.Delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "stuck"}})).To(Succeed())
	g.Expect(loan.Delete(ctx, &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: "view"}})).To(Succeed())
	g.Expect(loan.Patch(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "default"}},
		merge(`{"metadata": {"labels": {"changed": "yes"}}}`))).To(Succeed())
	create(t, loan, "policy.yaml")
	g.Eventually(func() error { return trySecret(t, loan) }, patience).
		Should(MatchError(ContainSubstring("no-secrets")))
	create(t, loan, "webhook.yaml")
	g.Eventually(func() error {
		return loan.Create(ctx, &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "a"}},
			client.DryRunAll)
	}, patience).Should(MatchError(ContainSubstring("failed calling webhook")))
}

func trySecret(t *testing.T, loan *pool.Loan) error {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "default", Name: "a"}}
	return loan.Create(t.Context(), secret, client.DryRunAll)
}

func merge(patch string) client.Patch { return client.RawPatch(types.MergePatchType, []byte(patch)) }

func TestTheNextBorrowerSeesNoneOfAMess(t *testing.T) {
	t.Parallel()
	g, b := NewWithT(t), newBorrower(t, "")
	healthy := func(err error) { t.Error(err) }
	loan := b.borrow(t, healthy)
	clean, server := contents(t, loan), loan.LabToken
	for range 2 {
		makeMess(t, loan)
		g.Expect(contents(t, loan)).NotTo(Equal(clean))
		loan.Return()
		g.Expect(loan.List(t.Context(), &corev1.NamespaceList{})).NotTo(Succeed(), "the last borrower is cut off")
		loan = b.borrow(t, healthy)
		g.Expect(trySecret(t, loan)).To(Succeed())
		g.Expect(loan.LabToken).To(Equal(server), "the server is kept")
		g.Expect(contents(t, loan)).To(BeComparableTo(clean))
	}

	// A policy stays in force for a moment after it is deleted.
	create(t, loan, "policy.yaml")
	g.Eventually(func() error { return trySecret(t, loan) }, patience).ShouldNot(Succeed())
	g.Expect(loan.DeleteAllOf(t.Context(), &admissionv1.ValidatingAdmissionPolicyBinding{})).To(Succeed())
	g.Expect(loan.DeleteAllOf(t.Context(), &admissionv1.ValidatingAdmissionPolicy{})).To(Succeed())
	loan.Return()
	loan = b.borrow(t, healthy)
	g.Expect(trySecret(t, loan)).To(Succeed())

	// This cannot be shown to be undone, so it costs the server.
	crd := &unstructured.Unstructured{}
	crd.SetAPIVersion("apiextensions.k8s.io/v1")
	crd.SetKind("CustomResourceDefinition")
	crd.SetName("nodepools.hypershift.openshift.io")
	g.Expect(loan.Patch(t.Context(), crd, merge(`{"spec": {"names": {"shortNames": ["spoilt"]}}}`))).To(Succeed())
	loan.Return()
	loan = b.borrow(t, healthy)
	g.Expect(loan.LabToken).NotTo(Equal(server))
	g.Expect(fmt.Sprint(contents(t, loan))).NotTo(ContainSubstring("spoilt"))
	loan.Return()
}

// servers are the processes of a pool's API servers.
func (b *borrower) servers() (pids []int) {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	for _, file := range files {
		if command, _ := os.ReadFile(file); strings.Contains(string(command), filepath.Dir(b.pool.socket)+"/") {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestAServerThatDiesFailsOnlyItsBorrowerAndAnIdleOneKeepsToTheLimit(t *testing.T) {
	t.Parallel()
	g, b := NewWithT(t), newBorrower(t, "")
	b.cfg.Lab.PoolMemory = 1
	failures := make(chan error, 1)
	loan := b.borrow(t, func(err error) { failures <- err })
	g.Expect(b.servers()).To(HaveLen(1), "a server that is lent stays, though it is over the limit")
	g.Expect(syscall.Kill(b.servers()[0], syscall.SIGKILL)).To(Succeed())
	g.Eventually(failures, patience).Should(Receive(MatchError(ContainSubstring("kube-apiserver ended"))))
	loan.Return()

	loan = b.borrow(t, func(err error) { t.Error(err) })
	g.Expect(loan.List(t.Context(), &corev1.NamespaceList{})).To(Succeed())
	loan.Return()
	g.Eventually(b.servers, patience).Should(BeEmpty())
	dir := filepath.Dir(b.pool.socket)
	g.Eventually(func() ([]string, error) { return filepath.Glob(dir + "/*/*") }, patience).Should(BeEmpty())
	b.pool.Close()
	g.Expect(dir).NotTo(BeADirectory())
}
