package plane

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// State is what a cluster had in etcd at one time, by key.
type State map[string][]byte

func (p *Plane) etcdPrefix() string { return "/" + filepath.Base(p.Dir) }

// keys gives the range of the cluster's. The character after a slash is a zero.
func (p *Plane) keys() (first, end []byte) {
	return []byte(p.etcdPrefix() + "/"), []byte(p.etcdPrefix() + "0")
}

// Save reads all but the API server's own Lease, and what the lab says of itself.
func (p *Plane) Save(ctx context.Context) (State, error) {
	first, end := p.keys()
	stored, err := p.host.etcd.Server.Range(ctx, &etcdserverpb.RangeRequest{Key: first, RangeEnd: end})
	if err != nil {
		return nil, err
	}
	state := State{}
	for _, pair := range stored.Kvs {
		name := string(pair.Key[len(first):])
		if !strings.HasPrefix(name, "leases/kube-system/apiserver-") && name != "configmaps/"+labinfo.Key.String() {
			state[string(pair.Key)] = pair.Value
		}
	}
	return state, nil
}

// RollBack returns the cluster to a state, behind the API server's back, so that no finalizer or webhook has a say.
// Stop whatever writes to the cluster first.
func (p *Plane) RollBack(ctx context.Context, saved State) error {
	now, err := p.Save(ctx)
	if err != nil {
		return err
	}
	either, etcd := maps.Clone(now), p.host.etcd.Server
	maps.Copy(either, saved)
	defined := map[string]bool{}
	for key := range either {
		value, kept := saved[key]
		if bytes.Equal(value, now[key]) {
			continue
		} else if kept {
			_, err = etcd.Put(ctx, &etcdserverpb.PutRequest{Key: []byte(key), Value: value})
		} else {
			_, err = etcd.DeleteRange(ctx, &etcdserverpb.DeleteRangeRequest{Key: []byte(key)})
		}
		if err != nil {
			return err
		}
		if dir, name := path.Split(key); dir == p.etcdPrefix()+"/apiextensions.k8s.io/customresourcedefinitions/" {
			defined[name] = kept
		}
	}
	revision := etcd.KV().Rev()
	return wait.For(ctx, "the API server to notice the rollback", startTimeout, func(ctx context.Context) error {
		return errors.Join(p.checkCaches(ctx, revision), p.checkServed(defined))
	})
}

// governing are the kinds by whose caches the API server admits and authorizes.
var governing = []schema.GroupVersionResource{
	corev1.SchemeGroupVersion.WithResource("namespaces"),
	rbacv1.SchemeGroupVersion.WithResource("clusterroles"),
	rbacv1.SchemeGroupVersion.WithResource("clusterrolebindings"),
	admissionv1.SchemeGroupVersion.WithResource("mutatingwebhookconfigurations"),
	admissionv1.SchemeGroupVersion.WithResource("validatingwebhookconfigurations"),
	admissionv1.SchemeGroupVersion.WithResource("validatingadmissionpolicybindings"),
	apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions"),
}

// checkCaches asks for lists that are no older than a revision, which the server answers once its cache has that.
func (p *Plane) checkCaches(ctx context.Context, revision int64) error {
	for _, resource := range governing {
		_, err := p.metadata.Resource(resource).List(ctx, metav1.ListOptions{ResourceVersion: fmt.Sprint(revision)})
		if err != nil {
			return err
		}
	}
	return nil
}

// checkServed holds discovery against whether each CRD, by name, should be there.
func (p *Plane) checkServed(defined map[string]bool) error {
	_, lists, err := p.Clientset.Discovery().ServerGroupsAndResources()
	served := map[string]bool{}
	for _, list := range lists {
		for _, resource := range list.APIResources {
			served[resource.Name+"."+path.Dir(list.GroupVersion)] = true
		}
	}
	for name, wanted := range defined {
		if served[name] != wanted {
			return errors.Join(err, fmt.Errorf("discovery is out of date for %s", name))
		}
	}
	return err
}

// Destroy is Stop for a plane of which nothing is needed any more. It frees its keys and its folder.
func (p *Plane) Destroy(ctx context.Context) error {
	p.Stop()
	first, end := p.keys()
	_, err := p.host.etcd.Server.DeleteRange(ctx, &etcdserverpb.DeleteRangeRequest{Key: first, RangeEnd: end})
	return errors.Join(err, os.RemoveAll(p.Dir))
}
