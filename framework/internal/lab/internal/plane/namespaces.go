package plane

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
)

// namespaces does the namespace controller's job. The real one waits a fixed five seconds for each
// namespace, so that other API servers can catch up; here there are none.
type namespaces struct {
	*Plane
	// left is the resources of which each terminating namespace had objects at the last pass.
	left map[types.UID][]schema.GroupVersionResource
}

func (n *namespaces) pass(ctx context.Context) error {
	var all corev1.NamespaceList
	if err := n.List(ctx, &all); err != nil {
		return err
	}
	earlier := n.left
	n.left = map[types.UID][]schema.GroupVersionResource{}
	return Each(ctx, all.Items, func(ctx context.Context, namespace *corev1.Namespace) error {
		if namespace.DeletionTimestamp == nil || len(namespace.Spec.Finalizers) == 0 {
			return nil
		}
		left, err := n.deleteAll(ctx, namespace.Name, earlier[namespace.UID])
		if err == nil && left == nil { // Only a look at every resource shows that it is empty.
			left, err = n.deleteEverything(ctx, namespace.Name)
		}
		if n.left[namespace.UID] = left; err != nil {
			return err
		} else if left != nil {
			return ErrPending
		}
		namespace.Spec.Finalizers = nil
		_, err = n.Clientset.CoreV1().Namespaces().Finalize(ctx, namespace, metav1.UpdateOptions{})
		return err
	})
}

func (n *namespaces) deleteEverything(ctx context.Context, namespace string) ([]schema.GroupVersionResource, error) {
	served, err := n.Clientset.Discovery().ServerPreferredNamespacedResources()
	if err != nil {
		return nil, err
	}
	resources, err := discovery.GroupVersionResources(discovery.FilteredBy(discovery.SupportsAllVerbs{
		Verbs: []string{"list", "deletecollection"},
	}, served))
	if err != nil {
		return nil, err
	}
	return n.deleteAll(ctx, namespace, slices.Collect(maps.Keys(resources)))
}

// deleteAll returns those of the resources of which it found objects to delete.
func (n *namespaces) deleteAll(
	ctx context.Context, namespace string, resources []schema.GroupVersionResource,
) (found []schema.GroupVersionResource, _ error) {
	for _, resource := range resources {
		api := n.metadata.Resource(resource).Namespace(namespace)
		list, err := api.List(ctx, metav1.ListOptions{Limit: 1})
		if err == nil && len(list.Items) > 0 {
			found, err = append(
				found,
				resource,
			), api.DeleteCollection(
				ctx,
				metav1.DeleteOptions{},
				metav1.ListOptions{},
			)
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}
