package bare

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/restmapper"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/fixture"
	"github.com/ocp-repro/ocp-repro/framework/kube"
)

// Cluster is an API server, with a plain client.
type Cluster struct {
	client.Client
	// Namespace is that of objects which name none.
	Namespace string

	cluster *kube.Cluster
	mapper  meta.RESTMapper
	values  *Values
	// used has the kinds for the evidence, as keys.
	used sync.Map
	// own has the GroupKinds that the component or the spec declares, or of which the spec has made an object.
	own sync.Map
}

func (c *Cluster) open(ctx context.Context, cluster *kube.Cluster, values *Values, own component.Kinds) error {
	for _, kind := range slices.Concat(own.Namespaced, own.ClusterScoped) {
		c.own.Store(kind.GroupKind(), true)
	}
	c.Client, c.Namespace, c.cluster, c.values = cluster.Unrecorded, values.Namespace, cluster, values
	served, err := restmapper.GetAPIGroupResources(discovery.NewDiscoveryClientForConfigOrDie(cluster.Config))
	if err != nil {
		return err
	}
	c.mapper = restmapper.NewDiscoveryRESTMapper(served)
	c.used.Store(evidence.Events, true)
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.Namespace}}
	return client.IgnoreAlreadyExists(c.Create(ctx, namespace))
}

// Add creates the objects of a YAML text, which is a template as a fixture is.
func (c *Cluster) Add(ctx context.Context, objects string) error {
	return c.add(ctx, "the YAML", []byte(objects))
}

func (c *Cluster) add(ctx context.Context, name string, text []byte) error {
	objects, err := fixture.Load(name, text, c.values)
	for _, object := range objects {
		if err := object.Create(ctx, c.Client, c.Namespace); err != nil {
			return err
		}
		c.own.Store(object.GroupVersionKind().GroupKind(), true)
		if _, err := c.mapping(object.GroupVersionKind()); err != nil {
			return err
		}
	}
	return err
}

// find takes a kind as kubectl does: MachinePool, or MachinePool.hive.openshift.io where two groups have one and
// both, or neither, are the case's own.
func (c *Cluster) find(kind string) (*meta.RESTMapping, error) {
	named := schema.ParseGroupResource(strings.ToLower(kind))
	kinds, err := c.mapper.KindsFor(named.WithVersion(""))
	if err != nil {
		return nil, fmt.Errorf("the %s serves no kind %s", c.cluster.Name, kind)
	}
	own := slices.DeleteFunc(slices.Clone(kinds), func(kind schema.GroupVersionKind) bool {
		_, isOwn := c.own.Load(kind.GroupKind())
		return !isOwn && kind.Group != ""
	})
	if len(own) > 0 {
		kinds = own
	}
	for _, other := range kinds {
		if first := kinds[0]; other.Group != first.Group && first.Group != "" {
			return nil, fmt.Errorf("%s is ambiguous: write %s or %s", kind, first.GroupKind(), other.GroupKind())
		}
	}
	return c.mapping(kinds[0])
}

func (c *Cluster) mapping(kind schema.GroupVersionKind) (*meta.RESTMapping, error) {
	mapping, err := c.mapper.RESTMapping(kind.GroupKind(), kind.Version)
	if err == nil && kind.Kind != "Secret" {
		c.used.Store(evidence.Kind{GroupVersionKind: kind, Plural: mapping.Resource.Resource}, true)
	}
	return mapping, err
}

func (c *Cluster) collect(ctx context.Context) *evidence.Snapshot {
	var queries []evidence.Query
	for kind := range c.used.Range {
		queries = append(queries, evidence.Query{Kind: kind.(evidence.Kind)})
	}
	return c.cluster.Collect(ctx, queries...)
}
