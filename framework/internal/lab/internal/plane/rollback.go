package plane

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"strings"
	"time"

	"go.etcd.io/etcd/api/v3/etcdserverpb"
	"go.etcd.io/etcd/server/v3/storage/mvcc"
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
	// policies has the later writes to admission policies. One that is deleted again may still be in force.
	policies mvcc.WatchStream
}

func (p *Plane) etcdPrefix() string { return "/" + filepath.Base(p.Dir) }

// Save notes the state to roll back to. That has the API server's own Service, which it makes only once it is ready.
func (p *Plane) Save(ctx context.Context) (*State, error) {
	err := wait.For(p.ctx, "the Service kubernetes", startTimeout, func(ctx context.Context) error {
		return p.Get(ctx, client.ObjectKey{Namespace: metav1.NamespaceDefault, Name: "kubernetes"}, &corev1.Service{})
	})
	if err != nil {
		return nil, err
	}
	served, unknown := p.served()
	values, err := p.stored(ctx)
	policies, first := p.host.etcd.Server.Watchable().NewWatchStream(), p.etcdPrefix()+"/validatingadmissionpolic"
	_, unwatched := policies.Watch(0, []byte(first), []byte(first+"z"), 0)
	return &State{values, served, policies}, errors.Join(unknown, err, unwatched)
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
	ctx = wait.WithPace(ctx, wait.Pace{Interval: poll})
	undone, err := p.rewrite(ctx, saved)
	if err == nil && len(saved.policies.Chan()) > 0 {
		if err = p.awaitPolicies(ctx); err == nil {
			var trial undoing
			trial, err = p.rewrite(ctx, saved)
			maps.Copy(undone.written, trial.written)
		}
		for len(saved.policies.Chan()) > 0 {
			<-saved.policies.Chan()
		}
	}
	if err != nil || len(undone.written) == 0 {
		return err
	}
	return wait.For(ctx, "the API server to notice the rollback", rollbackTimeout, func(ctx context.Context) error {
		if undone.kinds {
			if served, err := p.served(); err != nil || !maps.Equal(served, saved.served) {
				return errors.Join(errors.New("it serves other kinds than it did"), err)
			}
		}
		// The server answers a list that is no older than a revision once its cache has that.
		for resource, revision := range undone.written {
			_, err := p.metadata.Resource(resource).List(ctx, metav1.ListOptions{ResourceVersion: fmt.Sprint(revision)})
			if err != nil {
				return err
			}
		}
		return p.tryWrite(ctx, "trial") // Admission has let go of the borrower's webhooks.
	})
}

// ForgetHistory frees what etcd keeps of past revisions, which a hot loop makes by the thousand.
func (p *Plane) ForgetHistory(ctx context.Context) {
	etcd := p.host.etcd.Server
	// It fails if there has been no write since the last time.
	_, _ = etcd.Compact(ctx, &etcdserverpb.CompactionRequest{Revision: etcd.KV().Rev()})
}

// undoing is what a rollback has changed.
type undoing struct {
	// written has, for each kind that the server caches, the revision of the last write.
	written map[schema.GroupVersionResource]int64
	// kinds is for those that the server serves.
	kinds bool
}

func (p *Plane) rewrite(ctx context.Context, saved *State) (undoing, error) {
	undone, folders := undoing{written: map[schema.GroupVersionResource]int64{}}, saved.folders()
	now, err := p.stored(ctx)
	if err != nil {
		return undone, err
	}
	either := maps.Clone(now)
	maps.Copy(either, saved.values)
	for key := range either {
		value, kept := saved.values[key]
		if _, exists := now[key]; kept == exists && bytes.Equal(value, now[key]) {
			continue
		} else if kept && strings.HasPrefix(key, crdKeys) { // Nothing says when the server has its old schema back.
			return undone, fmt.Errorf("the CRD %s has been changed", path.Base(key))
		}
		revision, err := p.write(ctx, key, value, kept)
		if err != nil {
			return undone, err
		}
		for resource, folder := range folders {
			if strings.HasPrefix(key, folder) {
				undone.written[resource] = revision
			}
		}
		undone.kinds = undone.kinds || strings.HasPrefix(key, crdKeys) || strings.HasPrefix(key, apiServiceKeys)
	}
	return undone, nil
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

// folders gives for each kind the start of its keys, which has a group only for a custom kind or an extension's.
func (s *State) folders() map[schema.GroupVersionResource]string {
	folders := map[schema.GroupVersionResource]string{}
	for resource := range s.served {
		_, custom := s.values[crdKeys+resource.GroupResource().String()]
		if grouped := resource.Group + "/" + resource.Resource + "/"; custom || grouped == crdKeys ||
			grouped == apiServiceKeys {
			folders[resource] = grouped
		} else if resource.Resource != "events" && !strings.Contains(resource.Resource, "/") { // They have no cache.
			folders[resource] = cmp.Or(storedAs[resource.Resource], resource.Resource) + "/"
		}
	}
	return folders
}

// tryWrite passes a ConfigMap through admission, and stores nothing.
func (p *Plane) tryWrite(ctx context.Context, name string) error {
	trial := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: name}}
	if err := p.Create(ctx, trial, client.DryRunAll); err != nil {
		return errors.New(err.Error()) // As a denial, it would end a wait.
	}
	return nil
}
