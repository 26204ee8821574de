package plane

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
)

// emptyNamespaces does the namespace controller's job. The real one waits a fixed five seconds for each
// namespace, so that other API servers can catch up; here there are none.
func (p *Plane) emptyNamespaces(ctx context.Context) error {
	var namespaces corev1.NamespaceList
	if err := p.List(ctx, &namespaces); err != nil {
		return err
	}
	return Each(ctx, namespaces.Items, func(ctx context.Context, namespace *corev1.Namespace) error {
		if namespace.DeletionTimestamp == nil || len(namespace.Spec.Finalizers) == 0 {
			return nil
		}
		if err := p.deleteContents(ctx, namespace.Name); err != nil {
			return err
		}
		namespace.Spec.Finalizers = nil
		_, err := p.Clientset.CoreV1().Namespaces().Finalize(ctx, namespace, metav1.UpdateOptions{})
		return err
	})
}

// deleteContents returns ErrPending until it finds the namespace empty.
func (p *Plane) deleteContents(ctx context.Context, namespace string) (pending error) {
	served, err := p.Clientset.Discovery().ServerPreferredNamespacedResources()
	if err != nil {
		return err
	}
	resources, err := discovery.GroupVersionResources(discovery.FilteredBy(discovery.SupportsAllVerbs{
		Verbs: []string{"list", "deletecollection"},
	}, served))
	if err != nil {
		return err
	}
	for resource := range resources {
		api := p.metadata.Resource(resource).Namespace(namespace)
		list, err := api.List(ctx, metav1.ListOptions{Limit: 1})
		if err == nil && len(list.Items) > 0 {
			pending, err = ErrPending, api.DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{})
		}
		if err != nil {
			return err
		}
	}
	return pending
}
