package evidence

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/pager"
)

// Query selects objects of one kind. An empty namespace means all.
type Query struct {
	Kind      Kind
	Namespace string
	Labels    string
}

// In makes one query for each kind, in a namespace or, with "", in all.
func In(namespace string, kinds ...Kind) []Query {
	queries := make([]Query, len(kinds))
	for i, kind := range kinds {
		queries[i] = Query{Kind: kind, Namespace: namespace}
	}
	return queries
}

// Collect lists what the queries select. A failed query is kept in the snapshot as that kind's cause.
func Collect(ctx context.Context, cluster string, client dynamic.Interface, queries ...Query) *Snapshot {
	s := NewSnapshot(cluster, time.Now())
	for _, q := range queries {
		entry := s.entry(q.Kind)
		entry.asked = append(entry.asked, q)
		err := q.Each(ctx, client, func(object *unstructured.Unstructured) error {
			s.Add(q.Kind, object)
			return nil
		})
		if err != nil {
			s.Fail(q.Kind, err)
		}
	}
	return s
}

// Each visits the objects that the query selects, a page at a time.
func (q Query) Each(ctx context.Context, client dynamic.Interface, visit func(*unstructured.Unstructured) error) error {
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return client.Resource(q.Kind.Resource()).Namespace(q.Namespace).List(ctx, options)
	})
	pages.PageBufferSize = 1
	return pages.EachListItem(ctx, metav1.ListOptions{LabelSelector: q.Labels}, func(object runtime.Object) error {
		return visit(object.(*unstructured.Unstructured))
	})
}
