package plane

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// rollbackTimeout is about what a new server would take to start on a busy machine.
const rollbackTimeout = 10 * time.Second

// State is what a cluster had at one time.
type State struct {
	// values are etcd's, by key from the cluster's prefix.
	values map[string][]byte
	served map[schema.GroupVersionResource]struct{}
}

func (p *Plane) etcdPrefix() string { return "/" + filepath.Base(p.Dir) }

// Save notes the state to roll back to.
func (p *Plane) Save(ctx context.Context) (*State, error) {
	served, unknown := p.served()
	values, err := p.stored(ctx)
	return &State{values, served}, errors.Join(unknown, err)
}

// stored reads all but the API server's own Lease.
func (p *Plane) stored(ctx context.Context) (map[string][]byte, error) {
	// The character after a slash is a zero.
	first, end := []byte(p.etcdPrefix()+"/"), []byte(p.etcdPrefix()+"0")
	stored, err := p.host.etcd.Server.Range(ctx, &etcdserverpb.RangeRequest{Key: first, RangeEnd: end})
	if err != nil {
		return nil, err
	}
	values := map[string][]byte{}
	for _, pair := range stored.Kvs {
		if name := string(pair.Key[len(first):]); !strings.HasPrefix(name, "leases/kube-system/apiserver-") {
			values[name] = pair.Value
		}
	}
	return values, nil
}

func (p *Plane) served() (map[schema.GroupVersionResource]struct{}, error) {
	_, lists, unanswered := p.Clientset.Discovery().ServerGroupsAndResources()
	served, err := discovery.GroupVersionResources(lists)
	return served, errors.Join(unanswered, err)
}

const (
	crdKeys        = "apiextensions.k8s.io/customresourcedefinitions/"
	apiServiceKeys = "apiregistration.k8s.io/apiservices/"
)

// RollBack returns the cluster to a state, behind the API server's back, so that no finalizer or webhook has a say.
// It returns nil once the server shows that state. Stop whatever writes to the cluster first.
func (p *Plane) RollBack(ctx context.Context, saved *State) error {
	now, err := p.stored(ctx)
	if err != nil {
		return err
	}
	either := maps.Clone(now)
	maps.Copy(either, saved.values)
	// written has, for each kind, the revision of the last write.
	written, folders, kindsDiffer := map[schema.GroupVersionResource]int64{}, saved.folders(), false
	for key := range either {
		value, kept := saved.values[key]
		if _, exists := now[key]; kept == exists && bytes.Equal(value, now[key]) {
			continue
		}
		// The server compiles these in its own time, and nothing says when it has.
		if kept && strings.HasPrefix(key, crdKeys) || strings.Contains(key, "admissionpolic") {
			return fmt.Errorf("a change of %s cannot be shown to be undone", key)
		}
		revision, err := p.write(ctx, key, value, kept)
		if err != nil {
			return err
		}
		for folder, resource := range folders {
			if strings.HasPrefix(key, folder) {
				written[resource] = revision
			}
		}
		kindsDiffer = kindsDiffer || strings.HasPrefix(key, crdKeys) || strings.HasPrefix(key, apiServiceKeys)
	}
	if len(written) == 0 {
		return nil
	}
	ctx = wait.WithPace(ctx, wait.Pace{Interval: poll})
	return wait.For(ctx, "the API server to notice the rollback", rollbackTimeout, func(ctx context.Context) error {
		if kindsDiffer {
			if served, err := p.served(); err != nil || !maps.Equal(served, saved.served) {
				return errors.Join(errors.New("it serves other kinds than it did"), err)
			}
		}
		return p.checkCaches(ctx, written)
	})
}

func (p *Plane) write(ctx context.Context, key string, value []byte, kept bool) (revision int64, err error) {
	etcd, name := p.host.etcd.Server, []byte(p.etcdPrefix()+"/"+key)
	if kept {
		put, err := etcd.Put(ctx, &etcdserverpb.PutRequest{Key: name, Value: value})
		return put.GetHeader().GetRevision(), err
	}
	deleted, err := etcd.DeleteRange(ctx, &etcdserverpb.DeleteRangeRequest{Key: name})
	return deleted.GetHeader().GetRevision(), err
}

// storedAs has the kinds whose keys are not named after them.
var storedAs = map[string]string{
	"nodes": "minions", "services": "services/specs", "endpoints": "services/endpoints",
	"replicationcontrollers": "controllers", "ingresses": "ingress",
}

// folders gives each kind by the start of its keys, which has a group only for a custom kind or an extension's.
func (s *State) folders() map[string]schema.GroupVersionResource {
	folders := map[string]schema.GroupVersionResource{}
	for resource := range s.served {
		_, custom := s.values[crdKeys+resource.GroupResource().String()]
		if grouped := resource.Group + "/" + resource.Resource + "/"; custom || grouped == crdKeys ||
			grouped == apiServiceKeys {
			folders[grouped] = resource
		} else if resource.Resource != "events" && !strings.Contains(resource.Resource, "/") { // They have no cache.
			folders[cmp.Or(storedAs[resource.Resource], resource.Resource)+"/"] = resource
		}
	}
	return folders
}

// checkCaches asks for lists that are no older than a revision, which the server answers once its cache has that.
// A trial write then shows that admission has let go of the borrower's webhooks.
func (p *Plane) checkCaches(ctx context.Context, written map[schema.GroupVersionResource]int64) error {
	for resource, revision := range written {
		_, err := p.metadata.Resource(resource).List(ctx, metav1.ListOptions{ResourceVersion: fmt.Sprint(revision)})
		if err != nil {
			return err
		}
	}
	trial := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "trial"}}
	if err := p.Create(ctx, trial, client.DryRunAll); err != nil {
		return errors.New(err.Error()) // As a denial, it would end the wait.
	}
	return nil
}
