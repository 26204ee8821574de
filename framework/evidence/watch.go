package evidence

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
)

// Change is one state of an object, and when it was seen.
type Change[T any] struct {
	At      time.Time
	Deleted bool
	Object  T
}

// Recorder keeps every change to the objects of a query. It resumes a watch that the server closes, and
// reports one that cannot be resumed. An informer would list again instead, and hide the gap.
type Recorder[T any] struct {
	mu      sync.Mutex
	changes []Change[T]
	err     error
}

// Record starts with the objects as they are, and goes on until ctx ends.
func Record[T any](ctx context.Context, client dynamic.Interface, q Query) (*Recorder[T], error) {
	resource := client.Resource(q.Kind.Resource()).Namespace(q.Namespace)
	list, err := resource.List(ctx, metav1.ListOptions{LabelSelector: q.Labels})
	if err != nil {
		return nil, &MissingError{q.Kind, err}
	}
	r := &Recorder[T]{}
	for i := range list.Items {
		if err := r.add(&list.Items[i], false); err != nil {
			return nil, &MissingError{q.Kind, err}
		}
	}
	watcher, err := watchtools.NewRetryWatcherWithContext(ctx, list.GetResourceVersion(), &cache.ListWatch{
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.LabelSelector = q.Labels
			w, err := resource.Watch(ctx, options)
			// While the watch is down the history is incomplete, even though it may yet resume.
			r.setErr(q.Kind, err)
			return w, err
		},
	})
	if err != nil {
		return nil, &MissingError{q.Kind, err}
	}
	go func() {
		err := r.follow(watcher)
		watcher.Stop()
		<-watcher.Done()
		r.setErr(q.Kind, err)
	}()
	return r, nil
}

func (r *Recorder[T]) follow(watcher watch.Interface) error {
	for event := range watcher.ResultChan() {
		object, ok := event.Object.(*unstructured.Unstructured)
		if !ok || event.Type == watch.Error {
			return fmt.Errorf("%w: %w", ErrWatchLost, apierrors.FromObject(event.Object))
		}
		if err := r.add(object, event.Type == watch.Deleted); err != nil {
			return fmt.Errorf("%w: %w", ErrWatchLost, err)
		}
	}
	return ErrWatchLost
}

// ErrWatchLost means that changes were missed for good.
var ErrWatchLost = errors.New("the watch was lost and cannot be resumed")

func (r *Recorder[T]) add(object *unstructured.Unstructured, deleted bool) error {
	change := Change[T]{At: time.Now(), Deleted: deleted}
	object.SetManagedFields(nil)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &change.Object); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.changes = append(r.changes, change)
	return nil
}

func (r *Recorder[T]) setErr(kind Kind, cause error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.err = nil; cause != nil {
		r.err = &MissingError{kind, cause}
	}
}

// Changes returns the history so far, or an error if it has a gap.
func (r *Recorder[T]) Changes() ([]Change[T], error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.changes), r.err
}

// Gap says why a history may lack changes. Unlike most errors, it can be saved with that history.
type Gap struct {
	Cause string
	// Lost is set if waiting will not close the gap.
	Lost bool
}

func (g *Gap) Error() string { return g.Cause }

// GapOf joins the errors of Changes. It is nil if they all are.
func GapOf(errs ...error) *Gap {
	if err := errors.Join(errs...); err != nil {
		return &Gap{Cause: err.Error(), Lost: errors.Is(err, ErrWatchLost)}
	}
	return nil
}
