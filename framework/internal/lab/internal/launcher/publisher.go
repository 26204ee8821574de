package launcher

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/proxy"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
)

// Hub is the key of the hub's entry.
const Hub = "hub"

// Publisher keeps what the lab says of each of its clusters. The zero value is ready.
type Publisher struct {
	mu      sync.Mutex
	entries map[string]*entry
}

type entry struct {
	info     labinfo.Info
	programs []Program
}

// Program is one start of a real component.
type Program struct {
	Component string
	// Log is a file.
	Log      string
	Recorder *proxy.Recorder
}

// Entry is one cluster's part of it.
type Entry struct {
	publisher *Publisher
	key       string
}

// Entry returns the part for Hub, or for a guest's NAMESPACE.NAME.
func (b *Publisher) Entry(key string) Entry { return Entry{b, key} }

// Read returns what holds for the hub and for the guests of one namespace, and the programs that they have run.
func (b *Publisher) Read(namespace string) (info labinfo.Info, programs []Program) {
	b.mu.Lock()
	defer b.mu.Unlock()
	guests := slices.DeleteFunc(slices.Sorted(maps.Keys(b.entries)),
		func(key string) bool { return !strings.HasPrefix(key, namespace+".") })
	for _, key := range append([]string{Hub}, guests...) {
		if e := b.entries[key]; e != nil {
			info.Merge(e.info)
			programs = append(programs, e.programs...)
		}
	}
	return info, programs
}

// Add publishes more about the cluster.
func (e Entry) Add(more labinfo.Info, programs ...Program) {
	b := e.publisher
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.entries == nil {
		b.entries = map[string]*entry{}
	}
	if b.entries[e.key] == nil {
		b.entries[e.key] = &entry{}
	}
	own := b.entries[e.key]
	own.info.Merge(more)
	own.programs = append(own.programs, programs...)
}

// Fail publishes a failure.
func (e Entry) Fail(err error) {
	info := labinfo.Info{Failures: []string{"in the lab, " + err.Error()}}
	if c, crashed := errors.AsType[crash](err); crashed {
		info.Failures, info.Crashes = nil, map[string]string{c.component: info.Failures[0]}
	}
	e.Add(info)
}

// Remove takes a guest that is gone out of it.
func (e Entry) Remove() {
	e.publisher.mu.Lock()
	defer e.publisher.mu.Unlock()
	delete(e.publisher.entries, e.key)
}
