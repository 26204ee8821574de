package gather

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"

	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

const requestTimeout = time.Minute

// Live is a cluster that is read as the judges ask, with GET requests only.
type Live struct {
	host    string
	started time.Time
	client  dynamic.Interface
	// versions has what each API group is served as.
	versions map[string][]string
	// listed has the queries that were answered.
	listed map[evidence.Query]bool
}

// Dial fails if the cluster cannot be reached or does not know the user.
func Dial(config *rest.Config) (*Live, error) {
	config = rest.CopyConfig(config)
	config.QPS, config.Burst, config.Timeout, config.WarningHandler = 50, 100, requestTimeout, rest.NoWarnings{}
	l := &Live{host: config.Host, started: time.Now().UTC().Truncate(time.Second), versions: map[string][]string{}}
	l.listed = map[evidence.Query]bool{}
	discoverer, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	discoverer.UseLegacyDiscovery = true
	groups, err := discoverer.ServerGroups()
	if apierrors.IsForbidden(err) {
		groups = &metav1.APIGroupList{}
	} else if err != nil {
		return nil, fmt.Errorf("reaching %s: %w", config.Host, err)
	} else if !slices.ContainsFunc(groups.Groups, func(g metav1.APIGroup) bool {
		return g.Name == "" && len(g.Versions) > 0
	}) {
		// A server that answers 404 to everything would pass for a cluster with nothing on it.
		return nil, fmt.Errorf("%s is not a Kubernetes API server", config.Host)
	}
	for _, group := range groups.Groups {
		for _, version := range group.Versions {
			l.versions[group.Name] = append(l.versions[group.Name], version.Version)
		}
	}
	l.client, err = dynamic.NewForConfig(config)
	return l, err
}

// Origin names the server.
func (l *Live) Origin() diagnosis.Origin {
	return diagnosis.Origin{Name: l.host, At: l.started, Sources: []string{l.host}}
}

// Covers implements diagnosis.Cluster.
func (l *Live) Covers(q evidence.Query) bool {
	return l.listed[q] || l.listed[evidence.Query{Kind: q.Kind}]
}

// Dated implements diagnosis.Cluster.
func (l *Live) Dated() bool { return true }

// Collect implements diagnosis.Cluster.
func (l *Live) Collect(ctx context.Context, queries ...evidence.Query) *evidence.Snapshot {
	snapshot := evidence.NewSnapshot(l.host, time.Now())
	for _, q := range queries {
		snapshot.Add(q.Kind)
		asked, served := q, l.versions[q.Kind.Group]
		if served != nil && !slices.Contains(served, q.Kind.Version) {
			q.Kind.Version = served[0]
		}
		// A cluster that does not have a kind's API has no objects of that kind.
		err := l.list(ctx, q, snapshot)
		// A role may grant Events in only one of their groups.
		if apierrors.IsForbidden(err) && q.Kind == evidence.Events &&
			l.list(ctx, evidence.Query{Kind: newerEvents, Namespace: q.Namespace}, snapshot) == nil {
			err = nil
		}
		if err != nil && !apierrors.IsNotFound(err) {
			snapshot.Fail(q.Kind, err)
		} else {
			l.listed[asked] = true
		}
	}
	return snapshot
}

func (l *Live) list(ctx context.Context, q evidence.Query, into *evidence.Snapshot) error {
	q.Labels = ""
	kind := q.Kind
	if kind == newerEvents {
		kind = evidence.Events
	}
	return q.Each(ctx, l.client, func(object *unstructured.Unstructured) error {
		if evidence.Tidy(object); q.Kind == newerEvents {
			toCoreEvent(object)
		}
		data, err := object.MarshalJSON()
		if err == nil {
			into.AddJSON(kind, object.GetNamespace(), object.GetName(), data)
		}
		return err
	})
}
