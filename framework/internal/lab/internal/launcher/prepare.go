package launcher

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/fixture"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// prepare gives a real program its folder, its identity and all that its declaration asks of the cluster.
// It can be repeated, for a program that is started again.
func (s *Launcher) prepare(ctx context.Context, call *Invocation) (err error) {
	c, cluster, site := call.Component, call.Cluster, &call.Site
	source := s.sources[c.Name]
	if site.Dir, err = os.MkdirTemp(cluster.Dir, c.Name+"-"); err != nil {
		return err
	}
	if site.WebhookPort = call.WebhookPort; site.WebhookPort == 0 {
		if site.WebhookPort, err = plane.FreePort(); err != nil {
			return err
		}
	}
	if site.MetricsPort, err = plane.FreePort(); err != nil {
		return err
	}
	if !call.Served {
		if err := cluster.AddKinds(ctx, c.Kinds); err != nil {
			return err
		}
	}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace, Name: c.Account()}}
	if err := cluster.Ensure(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.Namespace}},
		account); err != nil {
		return err
	}
	objects, err := fixture.Render("the objects of "+c.Name, []byte(c.Objects), *site)
	if err != nil {
		return err
	}
	rights, assumed := rightsOf(c, source)
	if err := createMissing(ctx, cluster, c.Namespace, slices.Concat(rights, objects)); err != nil {
		return err
	}
	if err := prepareSpoke(ctx, call); err != nil {
		return err
	}
	if err := registerWebhooks(ctx, cluster, *site, source); err != nil {
		return err
	}
	// Longer than any case, or a kept lab, lasts.
	token := &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(30 * 24 * 3600))},
	}
	if err := cluster.SubResource("token").Create(ctx, account, token); err != nil {
		return err
	}
	if call.token = token.Status.Token; source.RBAC != nil && !call.Served {
		if err := cluster.AwaitOwnerKinds(ctx); err != nil {
			return err
		}
	}
	site.Kubeconfig = filepath.Join(site.Dir, "kubeconfig")
	call.Info.Add(labinfo.Info{Assumed: assumed})
	return errors.Join(
		os.WriteFile(site.Kubeconfig, cluster.KubeconfigAt(call.Link.Port, call.token), 0o600),
		os.WriteFile(filepath.Join(site.Dir, "tls.crt"), cluster.Certificate, 0o600),
		os.WriteFile(filepath.Join(site.Dir, "tls.key"), cluster.Key, 0o600))
}

// createMissing also makes the objects' namespaces. An object that names none gets the one given.
func createMissing(ctx context.Context, cluster *plane.Plane, in string, objects []*unstructured.Unstructured) error {
	for _, object := range objects {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: cmp.Or(object.GetNamespace(), in)}}
		if err := cluster.Ensure(ctx, namespace); err != nil {
			return err
		}
		if err := fixture.Create(ctx, cluster.Client, in, object); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	return nil
}

// placeholder is the namespace that kustomize replaces.
const placeholder = "system"

// rightsOf gives the checkout's roles to the component's account, or else makes it an administrator.
func rightsOf(c *component.Component, source component.Source) (rights []*unstructured.Unstructured, assumed []string) {
	if source.RBAC == nil {
		fields, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(&rbacv1.ClusterRoleBinding{
			TypeMeta:   metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: "ClusterRoleBinding"},
			ObjectMeta: metav1.ObjectMeta{Name: "administrator-" + c.Name},
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "cluster-admin"},
			Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: c.Namespace, Name: c.Account()}},
		})
		return []*unstructured.Unstructured{{Object: fields}}, []string{c.Name + verdict.AsAdministrator}
	}
	for _, object := range source.RBAC {
		if object = object.DeepCopy(); object.GetNamespace() == placeholder {
			object.SetNamespace(c.Namespace)
		}
		subjects, _ := object.Object["subjects"].([]any)
		for _, subject := range subjects {
			if fields, ok := subject.(map[string]any); ok && fields["name"] == c.Account() {
				fields["namespace"] = c.Namespace
			}
		}
		rights = append(rights, object)
	}
	return rights, nil
}

func webhookAddress(site component.Site) string { return fmt.Sprint("127.0.0.1:", site.WebhookPort) }

// registerWebhooks aims the checkout's configurations at the program, in place of its Service.
func registerWebhooks(ctx context.Context, cluster *plane.Plane, site component.Site, source component.Source) error {
	for _, configuration := range source.Webhooks {
		configuration = configuration.DeepCopy()
		hooks, _ := configuration.Object["webhooks"].([]any)
		for _, hook := range hooks {
			if fields, ok := hook.(map[string]any); ok {
				path, _, _ := unstructured.NestedString(fields, "clientConfig", "service", "path")
				fields["clientConfig"] = map[string]any{
					"url":      "https://" + webhookAddress(site) + path,
					"caBundle": base64.StdEncoding.EncodeToString(cluster.Certificate),
				}
			}
		}
		if err := cluster.Remove(ctx, configuration); err != nil {
			return err
		}
		if err := cluster.Create(ctx, configuration); err != nil {
			return fmt.Errorf("the webhooks %s: %w", configuration.GetName(), err)
		}
	}
	return nil
}
