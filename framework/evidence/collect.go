package evidence

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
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

const pageSize = 500

// Collect lists what the queries select. A failed query is kept in the snapshot as that kind's cause.
func Collect(ctx context.Context, cluster string, client dynamic.Interface, queries ...Query) *Snapshot {
	s := NewSnapshot(cluster, time.Now())
	for _, q := range queries {
		if entry := s.entry(q.Kind); q.Namespace != "" {
			entry.asked = append(entry.asked, q.Namespace)
		}
		for options := (metav1.ListOptions{LabelSelector: q.Labels, Limit: pageSize}); ; {
			page, err := client.Resource(q.Kind.Resource()).Namespace(q.Namespace).List(ctx, options)
			if err != nil {
				s.Fail(q.Kind, err)
				break
			}
			for i := range page.Items {
				s.Add(q.Kind, &page.Items[i])
			}
			if options.Continue = page.GetContinue(); options.Continue == "" {
				break
			}
		}
	}
	return s
}
