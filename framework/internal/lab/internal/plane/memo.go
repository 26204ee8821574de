package plane

import (
	"context"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// maxAnswers bounds a memo in a lab that is up for long.
const maxAnswers = 1000

// builtIn gives etcd's folder of the built-in kinds that stand-ins read at each pass.
var builtIn = map[schema.GroupKind]string{
	{Kind: "Namespace"}: "namespaces", {Kind: "Node"}: "minions", {Kind: "Pod"}: "pods",
	{Kind: "Service"}: "services/specs", {Group: "apps", Kind: "Deployment"}: "deployments",
}

// memo repeats the API server's last answer to a read while etcd, which is in this process, has the same revision of
// every object. A stand-in reads everything at each pass, and little of it has changed. Unlike an informer's cache,
// this is never behind.
type memo struct {
	client.Client
	plane *Plane

	mu      sync.Mutex
	answers map[question]runtime.Object
}

// question is a read of one key of etcd's, or of all those under it.
type question struct {
	key, version string
	all          bool
	into         reflect.Type
}

func (m *memo) Get(ctx context.Context, key client.ObjectKey, into client.Object, options ...client.GetOption) error {
	ask := func() error { return m.Client.Get(ctx, key, into, options...) }
	q, known := m.about(into, key.Namespace)
	if !known || len(options) > 0 {
		return ask()
	}
	q.key += key.Name
	return m.answer(ctx, q, into, ask)
}

func (m *memo) List(ctx context.Context, into client.ObjectList, options ...client.ListOption) error {
	ask := func() error { return m.Client.List(ctx, into, options...) }
	wanted := *new(client.ListOptions).ApplyOptions(options)
	q, known := m.about(into, wanted.Namespace)
	if !known || !reflect.DeepEqual(wanted, client.ListOptions{Namespace: wanted.Namespace}) {
		return ask()
	}
	q.all = true
	return m.answer(ctx, q, into, ask)
}

// about gives the folder in which etcd has the objects of a namespace, or of all.
func (m *memo) about(into runtime.Object, namespace string) (q question, known bool) {
	kind, err := m.GroupVersionKindFor(into)
	if err != nil {
		return q, false
	}
	if _, isList := into.(client.ObjectList); isList {
		kind.Kind = strings.TrimSuffix(kind.Kind, "List")
	}
	folder := builtIn[kind.GroupKind()]
	if i := slices.IndexFunc(m.plane.CRDs,
		func(d *crd) bool { return d.Spec.Group == kind.Group && d.Spec.Names.Kind == kind.Kind }); i >= 0 {
		folder = kind.Group + "/" + m.plane.CRDs[i].Spec.Names.Plural
	}
	key := path.Join(m.plane.etcdPrefix(), folder, namespace) + "/"
	return question{key: key, version: kind.Version, into: reflect.TypeOf(into)}, folder != ""
}

func (m *memo) answer(ctx context.Context, q question, into runtime.Object, ask func() error) error {
	m.mu.Lock()
	last := m.answers[q]
	m.mu.Unlock()
	if last != nil && m.holds(ctx, q, last) {
		reflect.ValueOf(into).Elem().Set(reflect.ValueOf(last.DeepCopyObject()).Elem())
		return nil
	}
	if err := ask(); err != nil {
		return err
	}
	last = into.DeepCopyObject()
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.answers == nil || len(m.answers) >= maxAnswers {
		m.answers = map[question]runtime.Object{}
	}
	m.answers[q] = last
	return nil
}

// holds compares an answer with etcd. An object's resource version is the revision that last wrote its key.
func (m *memo) holds(ctx context.Context, q question, answer runtime.Object) bool {
	keys := &etcdserverpb.RangeRequest{Key: []byte(q.key), KeysOnly: true, Serializable: true}
	objects := []runtime.Object{answer}
	if q.all {
		keys.RangeEnd = []byte(strings.TrimSuffix(q.key, "/") + "0") // The character after a slash.
		objects, _ = meta.ExtractList(answer)                        // It is a list.
	}
	stored, err := m.plane.host.etcd.Server.Range(ctx, keys)
	if err != nil || len(objects) != len(stored.Kvs) {
		return false
	}
	for i, pair := range stored.Kvs {
		if objects[i].(client.Object).GetResourceVersion() != strconv.FormatInt(pair.ModRevision, 10) {
			return false
		}
	}
	return true
}
