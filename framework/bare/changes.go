package bare

import (
	"context"
	"fmt"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/internal/subject"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// Changes returns a function that lists each later state of an object that exists, oldest first. It sees what comes
// and goes between two looks.
func (o Object) Changes(ctx context.Context) func(context.Context) ([]client.Object, error) {
	var mu sync.Mutex
	var states []client.Object
	events, failure := o.watch(ctx)
	if failure == nil {
		go func() {
			defer events.Stop()
			for event := range events.ResultChan() {
				if event.Type != watch.Modified {
					break
				}
				mu.Lock()
				states = append(states, withGoType(event.Object.(*unstructured.Unstructured)))
				mu.Unlock()
			}
			mu.Lock()
			defer mu.Unlock()
			failure = fmt.Errorf("%s %s is gone, or its watch has ended", o.kind, o.name)
		}()
	}
	return func(ctx context.Context) ([]client.Object, error) {
		subject.Name(ctx, o.kind+" "+o.name)
		mu.Lock()
		defer mu.Unlock()
		if failure != nil {
			return nil, wait.Stop(failure)
		}
		return slices.Clone(states), nil
	}
}

func (o Object) watch(ctx context.Context) (watch.Interface, error) {
	mapping, err := o.cluster.find(o.kind)
	if err != nil {
		return nil, err
	}
	object, _ := o.blank() // Its kind has been found.
	api := dynamic.NewForConfigOrDie(o.cluster.cluster.Config).Resource(mapping.Resource).
		Namespace(object.GetNamespace())
	if object, err = api.Get(ctx, object.GetName(), metav1.GetOptions{}); err != nil {
		return nil, err
	}
	return api.Watch(ctx, metav1.SingleObject(
		metav1.ObjectMeta{Name: object.GetName(), ResourceVersion: object.GetResourceVersion()}))
}
