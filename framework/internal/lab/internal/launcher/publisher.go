package launcher

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
)

// Publisher keeps the ConfigMap in which the lab says what is real.
type Publisher struct {
	Hub *plane.Plane

	mu        sync.Mutex
	entries   map[string]labinfo.Info
	published map[string]string
}

// Entry is one cluster's part of it.
type Entry struct {
	publisher *Publisher
	key       string
}

// Entry returns the part for labinfo.Hub, or for a guest's NAMESPACE.NAME.
func (b *Publisher) Entry(key string) Entry { return Entry{b, key} }

// Add publishes more about the cluster.
func (e Entry) Add(ctx context.Context, more labinfo.Info) error {
	return e.publisher.update(ctx, func(entries map[string]labinfo.Info) {
		info := entries[e.key]
		info.Merge(more)
		entries[e.key] = info
	})
}

// Fail publishes a failure. If even that fails, the hub is down, which no verdict survives either.
func (e Entry) Fail(err error) {
	info := labinfo.Info{Failures: []string{"in the lab, " + err.Error()}}
	if c, crashed := errors.AsType[crash](err); crashed {
		info.Failures, info.Crashes = nil, map[string]string{c.component: info.Failures[0]}
	}
	_ = e.Add(context.Background(), info)
}

// Remove takes a guest that is gone out of it.
func (e Entry) Remove(ctx context.Context) error {
	return e.publisher.update(ctx, func(entries map[string]labinfo.Info) { delete(entries, e.key) })
}

func (b *Publisher) update(ctx context.Context, change func(map[string]labinfo.Info)) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.entries == nil {
		b.entries = map[string]labinfo.Info{}
	}
	change(b.entries)
	data := map[string]string{}
	for key, info := range b.entries {
		text, err := json.MarshalIndent(info, "", "  ")
		if err != nil {
			return err
		}
		data[key] = string(text)
	}
	if b.Hub == nil || maps.Equal(data, b.published) {
		return nil
	}
	configMap := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: labinfo.Key.Namespace, Name: labinfo.Key.Name},
	}
	if err := b.Hub.Apply(ctx, configMap, func() { configMap.Data = data }); err != nil {
		return err
	}
	b.published = data
	return nil
}
