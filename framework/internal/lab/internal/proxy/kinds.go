package proxy

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// kinds are those that a cluster serves.
type kinds struct {
	api *discovery.DiscoveryClient
	// names has the kind of each schema.GroupResource that has been seen.
	names sync.Map
}

func newKinds(config *rest.Config) (*kinds, error) {
	api, err := discovery.NewDiscoveryClientForConfig(config)
	return &kinds{api: api}, err
}

func (k *kinds) client() *rest.RESTClient { return k.api.RESTClient().(*rest.RESTClient) }

// served asks again each time, since a component may add kinds. A group that does not answer is left out.
func (k *kinds) served() (all []metav1.APIResource) {
	_, lists, _ := k.api.ServerGroupsAndResources()
	for _, list := range lists {
		version, _ := schema.ParseGroupVersion(list.GroupVersion)
		for _, resource := range list.APIResources {
			resource.Group = version.Group
			all = append(all, resource)
			k.names.Store(schema.GroupResource{Group: version.Group, Resource: resource.Name}, resource.Kind)
		}
	}
	return all
}

// of gives the resource's own name if the cluster does not serve it.
func (k *kinds) of(resource schema.GroupResource) string {
	if _, known := k.names.Load(resource); !known {
		k.served()
	}
	kind, _ := k.names.LoadOrStore(resource, resource.Resource)
	return kind.(string)
}

// resources are those that a fault's request can be about.
func (k *kinds) resources(request verdict.Request) (found []schema.GroupResource, err error) {
	kind, group, hasGroup := strings.Cut(request.Kind, ".")
	served, cluster, isServed := k.served(), "hub", false
	if request.Spoke {
		cluster = "spoke"
	}
	for _, r := range served {
		if !strings.EqualFold(r.Kind, kind) || hasGroup && r.Group != group || strings.Contains(r.Name, "/") {
			continue
		}
		isServed = true
		if request.Subresource == "" || slices.ContainsFunc(served, func(sub metav1.APIResource) bool {
			return sub.Group == r.Group && sub.Name == r.Name+"/"+request.Subresource
		}) {
			found = append(found, schema.GroupResource{Group: r.Group, Resource: r.Name})
		}
	}
	switch {
	case !isServed:
		return nil, fmt.Errorf("the %s serves no kind %q", cluster, request.Kind)
	case found == nil:
		return nil, fmt.Errorf("a %s on the %s has no subresource %q", request.Kind, cluster, request.Subresource)
	}
	return found, nil
}
