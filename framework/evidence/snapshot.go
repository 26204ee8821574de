package evidence

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/util/workqueue"
)

// ErrNotCollected is the cause when nobody asked for a kind.
var ErrNotCollected = errors.New("not collected")

// ErrAmbiguous is the cause when a name no longer tells one object from another.
var ErrAmbiguous = errors.New("obfuscation has given several of them one name")

// Snapshot is the objects of one cluster at one time. It tells "there are none" from "nobody could look".
type Snapshot struct {
	// Cluster is a short name, such as hub or spoke.
	Cluster string
	Now     time.Time
	// Files, by name, are saved beside the objects.
	Files map[string][]byte
	kinds map[schema.GroupKind]*collected
}

type collected struct {
	kind    Kind
	objects map[string]stored // by namespace and name
	err     error
	// asked has the queries, so that an empty namespace does not pass for an empty cluster. None means all objects.
	asked []Query
}

// covers reports that every object of a namespace was asked for or, with "", of all.
func (c *collected) covers(namespace string) bool {
	return c.asked == nil || slices.ContainsFunc(c.asked, func(q Query) bool {
		return q.Labels == "" && (q.Namespace == "" || q.Namespace == namespace)
	})
}

// stored has one of its two fields. JSON takes a tenth of the memory, which counts for a whole cluster's pods.
type stored struct {
	object *unstructured.Unstructured
	json   []byte
}

func decode[T any](s stored, into *T) error {
	if s.object == nil {
		return json.Unmarshal(s.json, into)
	}
	return runtime.DefaultUnstructuredConverter.FromUnstructured(s.object.Object, into)
}

// NewSnapshot returns a snapshot with nothing collected.
func NewSnapshot(cluster string, now time.Time) *Snapshot {
	return &Snapshot{Cluster: cluster, Now: now, kinds: map[schema.GroupKind]*collected{}}
}

func (s *Snapshot) entry(kind Kind) *collected {
	if s.kinds[kind.GroupKind()] == nil {
		s.kinds[kind.GroupKind()] = &collected{kind: kind, objects: map[string]stored{}}
	}
	return s.kinds[kind.GroupKind()]
}

// Add records that kind was collected, and its objects if it has any. An object replaces one of the same name.
func (s *Snapshot) Add(kind Kind, objects ...*unstructured.Unstructured) {
	entry := s.entry(kind)
	for _, object := range objects {
		object.SetGroupVersionKind(kind.GroupKind().WithVersion(versionOf(object, kind)))
		entry.objects[object.GetNamespace()+"/"+object.GetName()] = stored{object: object}
	}
}

// AddJSON is Add for one object, as a valid JSON document.
func (s *Snapshot) AddJSON(kind Kind, namespace, name string, document []byte) {
	s.entry(kind).objects[namespace+"/"+name] = stored{json: document}
}

func versionOf(object *unstructured.Unstructured, kind Kind) string {
	if version := object.GroupVersionKind().Version; version != "" {
		return version
	}
	return kind.Version
}

// Fail records that kind, or part of it, could not be collected.
func (s *Snapshot) Fail(kind Kind, cause error) { s.entry(kind).err = cause }

// Err returns why some kinds could not be collected, or nil.
func (s *Snapshot) Err() error {
	var errs []error
	for _, entry := range s.sorted() {
		if entry.err != nil {
			errs = append(errs, &MissingError{entry.kind, entry.err})
		}
	}
	return errors.Join(errs...)
}

func (s *Snapshot) sorted() []*collected {
	return slices.SortedFunc(maps.Values(s.kinds),
		func(a, b *collected) int { return strings.Compare(a.kind.String(), b.kind.String()) })
}

func (c *collected) sorted() []*unstructured.Unstructured {
	var objects []*unstructured.Unstructured
	for _, key := range slices.Sorted(maps.Keys(c.objects)) {
		object := c.objects[key].object
		if object == nil {
			object = &unstructured.Unstructured{}
			utilruntime.Must(decode(c.objects[key], &object.Object))
		}
		objects = append(objects, object)
	}
	return objects
}

// MissingError says which kind a judge lacks, and why.
type MissingError struct {
	Kind  Kind
	Cause error
}

func (e *MissingError) Error() string { return fmt.Sprintf("%s: %v", e.Kind, e.Cause) }
func (e *MissingError) Unwrap() error { return e.Cause }

// List returns the objects of a kind, sorted by namespace and name, or a *MissingError.
func List[T any](s *Snapshot, kind Kind) ([]T, error) {
	list := []T{}
	if err := Each(s, kind, func(object *T) { list = append(list, *object) }); err != nil {
		return nil, err
	}
	return list, nil
}

// Decoding is most of the time that a large cluster takes to judge, so several cores share it.
const decoders, decodedAtOnce = 4, 128

// Each is List for a kind that is too large to hold decoded, such as a whole cluster's pods.
func Each[T any](s *Snapshot, kind Kind, visit func(*T)) error {
	entry := s.kinds[kind.GroupKind()]
	if entry == nil {
		return &MissingError{kind, ErrNotCollected}
	}
	if entry.err != nil {
		return &MissingError{kind, entry.err}
	}
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(entry.objects)), decodedAtOnce) {
		objects, errs := make([]T, len(keys)), make([]error, len(keys))
		workqueue.ParallelizeUntil(context.Background(), decoders, len(keys), func(i int) {
			errs[i] = decode(entry.objects[keys[i]], &objects[i])
		})
		for i, key := range keys {
			if errs[i] != nil {
				return &MissingError{kind, fmt.Errorf("%s: %w", strings.TrimPrefix(key, "/"), errs[i])}
			}
			visit(&objects[i])
		}
	}
	return nil
}

// Put adds typed objects, as a test or a judge's example has them.
func Put[T any](s *Snapshot, kind Kind, objects ...T) error {
	s.Add(kind)
	for i := range objects {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&objects[i])
		if err != nil {
			return err
		}
		s.Add(kind, &unstructured.Unstructured{Object: fields})
	}
	return nil
}
