package barehub

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/metadata"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// found is an object, and the API that it is behind.
type found struct {
	metav1.PartialObjectMetadata
	api      metadata.ResourceInterface
	resource string
}

// contents lists everything but definitions, and what the API server keeps for itself.
func contents(ctx context.Context, hub *plane.Plane) (all []found, err error) {
	served, err := hub.Clientset.Discovery().ServerPreferredResources()
	if err != nil {
		return nil, err
	}
	removable := discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}
	resources, err := discovery.GroupVersionResources(discovery.FilteredBy(removable, served))
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	var group errgroup.Group
	api := metadata.NewForConfigOrDie(hub.Config)
	for resource := range resources {
		if resource.Resource == "customresourcedefinitions" || resource.Resource == "apiservices" {
			continue
		}
		group.Go(func() error {
			list, err := api.Resource(resource).List(ctx, metav1.ListOptions{})
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			for _, o := range list.Items {
				if len(o.ManagedFields) == 0 || o.ManagedFields[0].Manager != "kube-apiserver" {
					all = append(all, found{o, api.Resource(resource).Namespace(o.Namespace), resource.Resource})
				}
			}
			return nil
		})
	}
	err = group.Wait()
	return all, err
}

func uids(ctx context.Context, hub *plane.Plane) (sets.Set[types.UID], error) {
	all, err := contents(ctx, hub)
	if err != nil {
		return nil, err
	}
	present := sets.New[types.UID]()
	for _, object := range all {
		present.Insert(object.UID)
	}
	return present, nil
}

// empty removes all but kept, whatever finalizers say: nothing runs that would take them off.
func empty(ctx context.Context, hub *plane.Plane, kept sets.Set[types.UID]) error {
	if kept == nil {
		return nil
	}
	all, err := contents(ctx, hub)
	all = slices.DeleteFunc(all, func(o found) bool { return kept.Has(o.UID) })
	// Webhooks first, as nobody answers them, and namespaces last.
	turn := func(o found) int {
		if strings.HasSuffix(o.resource, "webhookconfigurations") {
			return 0
		} else if o.resource == "namespaces" {
			return 2
		}
		return 1
	}
	slices.SortFunc(all, func(a, b found) int { return turn(a) - turn(b) })
	for _, object := range all {
		// The API server learns a moment later that a webhook has gone.
		err = errors.Join(err, wait.For(ctx, "the removal of "+
			object.Name, time.Minute, func(ctx context.Context) error {
			return client.IgnoreNotFound(remove(ctx, hub, object))
		}))
	}
	return err
}

func remove(ctx context.Context, hub *plane.Plane, o found) error {
	if len(o.Finalizers) > 0 {
		patch := []byte(`{"metadata": {"finalizers": null}}`)
		if _, err := o.api.Patch(ctx, o.Name, types.MergePatchType, patch, metav1.PatchOptions{}); err != nil {
			return err
		}
	}
	now := metav1.DeleteOptions{
		GracePeriodSeconds: new(int64(0)),
		PropagationPolicy:  new(metav1.DeletePropagationBackground),
	}
	if err := o.api.Delete(ctx, o.Name, now); err != nil || o.resource != "namespaces" {
		return err
	}
	namespaces := hub.Clientset.CoreV1().Namespaces()
	namespace, err := namespaces.Get(ctx, o.Name, metav1.GetOptions{})
	if err == nil {
		namespace.Spec.Finalizers = nil
		_, err = namespaces.Finalize(ctx, namespace, metav1.UpdateOptions{})
	}
	return err
}
