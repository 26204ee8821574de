package bare

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
)

// mostRevisions bounds the search for a moment at which a sign did not hold.
const mostRevisions = 500

// past notes where each API server's history stood before each write of the spec. An API server can list its objects
// as of any recent revision, so a sign can be looked at afterwards as it was then.
type past struct {
	clusters []*Cluster
	mu       sync.Mutex
	marks    []mark
}

type revisions map[*Cluster]int64

type mark struct {
	at time.Time
	revisions
}

// moment makes the clients read the past, and notes which did.
type moment struct {
	revisions
	read []*Cluster
}

type momentKey struct{}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func (h *Hub) remember() (err error) {
	h.past.clusters = slices.DeleteFunc([]*Cluster{&h.Cluster, h.Spoke}, func(c *Cluster) bool { return c == nil })
	for _, c := range h.past.clusters {
		if c.Client, err = h.remembering(c, rest.ImpersonationConfig{}); err != nil {
			return err
		}
	}
	return nil
}

// remembering gives a client that marks its writes and can read the past, as Once needs of any that a spec uses.
func (h *Hub) remembering(c *Cluster, who rest.ImpersonationConfig) (client.Client, error) {
	config := rest.CopyConfig(c.cluster.Config)
	config.Impersonate = who
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			if request.Method != http.MethodGet {
				if err := h.beforeWrite(request.Context()); err != nil {
					return nil, err
				}
			}
			return next.RoundTrip(request)
		})
	})
	api, err := client.NewWithWatch(config, client.Options{Scheme: c.Scheme(), Mapper: c.RESTMapper()})
	if err != nil {
		return nil, err
	}
	// A mistyped field would otherwise be dropped, and the trigger with it.
	return client.WithFieldValidation(interceptor.NewClient(api, interceptor.Funcs{Get: c.getAsOf, List: c.listAsOf}),
		metav1.FieldValidationStrict), nil
}

func (p *past) now(ctx context.Context) (revisions, error) {
	now := revisions{}
	for _, c := range p.clusters {
		var events corev1.EventList // No cache stands between these and etcd.
		err := c.cluster.Unrecorded.List(ctx, &events, client.Limit(1))
		if err == nil {
			now[c], err = strconv.ParseInt(events.ResourceVersion, 10, 64)
		}
		if err != nil {
			return nil, err
		}
	}
	return now, nil
}

func (p *past) mark(ctx context.Context) error {
	now, err := p.now(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil {
		p.marks = append(p.marks, mark{time.Now(), now})
	}
	return err
}

// HeldAllAlong implements topology.Remembering. A step may undo a sign for the component to bring back, so one that
// held before it is followed through every revision since.
func (h *Hub) HeldAllAlong(ctx context.Context, since time.Time, holds func(context.Context) bool) (bool, error) {
	h.past.mu.Lock()
	marks := slices.Clone(h.past.marks)
	h.past.mu.Unlock()
	first := slices.IndexFunc(marks, func(m mark) bool { return m.at.After(since) })
	if first < 0 {
		return false, nil
	}
	then := &moment{revisions: maps.Clone(marks[first].revisions)}
	asOf := context.WithValue(ctx, momentKey{}, then)
	if !holds(asOf) || then.read == nil {
		return false, nil
	}
	now, err := h.past.now(ctx)
	for _, c := range slices.Clone(then.read) {
		for last := min(now[c], then.revisions[c]+mostRevisions); then.revisions[c] < last; {
			if then.revisions[c]++; !holds(asOf) {
				return false, nil
			}
		}
	}
	return err == nil, err
}

func (c *Cluster) listAsOf(
	ctx context.Context, api client.WithWatch, list client.ObjectList, options ...client.ListOption,
) error {
	if then, isPast := ctx.Value(momentKey{}).(*moment); isPast {
		if !slices.Contains(then.read, c) {
			then.read = append(then.read, c)
		}
		options = append(slices.Clip(options), &client.ListOptions{Raw: &metav1.ListOptions{
			ResourceVersion:      strconv.FormatInt(then.revisions[c], 10),
			ResourceVersionMatch: metav1.ResourceVersionMatchExact,
		}})
	}
	return api.List(ctx, list, options...)
}

// getAsOf lists, since only a list can name an exact revision.
func (c *Cluster) getAsOf(
	ctx context.Context, api client.WithWatch, key client.ObjectKey, object client.Object, options ...client.GetOption,
) error {
	if ctx.Value(momentKey{}) == nil {
		return api.Get(ctx, key, object, options...)
	}
	kind, err := api.GroupVersionKindFor(object)
	if err != nil {
		return err
	}
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind)
	err = c.listAsOf(
		ctx,
		api,
		list,
		client.InNamespace(key.Namespace),
		client.MatchingFields{"metadata.name": key.Name},
	)
	if err != nil {
		return err
	} else if len(list.Items) == 0 {
		return apierrors.NewNotFound(schema.GroupResource{Group: kind.Group, Resource: kind.Kind}, key.Name)
	}
	return runtime.DefaultUnstructuredConverter.FromUnstructured(list.Items[0].Object, object)
}
