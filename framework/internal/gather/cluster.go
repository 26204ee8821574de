package gather

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// Cluster is the objects of one cluster, each once.
type Cluster struct {
	*source
	paths []string
	// groups is every API group that the cluster has, or nil if that is not known.
	groups map[string]bool
}

func newCluster(sources []*source) *Cluster {
	c := &Cluster{source: newSource("", false)}
	slices.SortFunc(sources,
		func(a, b *source) int { return cmp.Or(a.taken.Compare(b.taken), cmp.Compare(a.path, b.path)) })
	for _, s := range sources {
		if s.laidOut && s.taken.After(c.taken) {
			// What a later list no longer has is gone. Events only expire.
			maps.DeleteFunc(c.objects, func(id identity, o *object) bool {
				return s.listed[id.scope] && s.objects[id] == nil && !o.is(evidence.Events)
			})
		}
		for _, o := range s.objects {
			c.add(o)
		}
		maps.Copy(c.listed, s.listed)
		maps.Copy(c.folders, s.folders)
		maps.Copy(c.damaged, s.damaged)
		c.ambiguous = c.ambiguous || s.ambiguous
		c.note(s.notes)
		c.dated = c.dated || s.dated
		c.paths = append(c.paths, shown(s.path))
	}
	slices.Sort(c.paths)
	maps.DeleteFunc(c.damaged, func(id identity, _ error) bool { return c.objects[id] != nil || c.lists(id.scope) })
	c.groups = c.apiGroups()
	// Asking for a kind that the cluster does not have leaves an empty file.
	maps.DeleteFunc(c.damaged, func(id identity, _ error) bool { return c.lacksAPI(id.kind) })
	return c
}

func (c *Cluster) lists(s scope) bool { return c.listed[s] || c.listed[scope{kind: s.kind}] }

func (c *Cluster) apiGroups() map[string]bool {
	groups := map[string]bool{}
	for id := range c.objects {
		if _, group, _ := strings.Cut(id.name, "."); id.kind == evidence.APIServices.GroupKind() {
			groups[group] = true
		}
	}
	// Operators name their own APIServices as related objects, and only a full listing has these.
	if !groups[""] || !groups["apps"] || c.damage(scope{kind: evidence.APIServices.GroupKind()}) != nil {
		return nil
	}
	return groups
}

// Name is the path that the cluster was read from.
func (c *Cluster) Name() string {
	if len(c.paths) > 1 {
		return fmt.Sprintf("%s and %d more", c.paths[0], len(c.paths)-1)
	}
	return c.paths[0]
}

// Origin says what the cluster was put together from.
func (c *Cluster) Origin() diagnosis.Origin {
	return diagnosis.Origin{Name: c.Name(), At: c.taken, Sources: c.paths}
}

// Timers are those of the run that wrote the evidence, or else the given ones.
func (c *Cluster) Timers(otherwise config.Timers) config.Timers { return *cmp.Or(c.timers, &otherwise) }

// Dated implements diagnosis.Cluster.
func (c *Cluster) Dated() bool { return c.dated }

// Collect implements diagnosis.Cluster.
func (c *Cluster) Collect(_ context.Context, queries ...evidence.Query) *evidence.Snapshot {
	snapshot := evidence.NewSnapshot(c.Name(), c.taken)
	for _, q := range queries {
		asked := scope{q.Kind.GroupKind(), q.Namespace}
		snapshot.Add(q.Kind)
		known := c.lacksAPI(asked.kind)
		for id, o := range c.objects {
			if id.overlaps(asked) {
				snapshot.AddJSON(q.Kind, id.namespace, id.name, o.json)
				known = true
			}
		}
		for listed := range c.listed {
			known = known || listed.overlaps(asked)
		}
		switch cause := c.damage(asked); {
		case cause != nil:
			snapshot.Fail(q.Kind, cause)
		case !known && q.Namespace != "":
			snapshot.Fail(q.Kind, fmt.Errorf("%w in namespace %s", evidence.ErrNotCollected, q.Namespace))
		case !known:
			snapshot.Fail(q.Kind, evidence.ErrNotCollected)
		}
	}
	return snapshot
}

func (c *Cluster) lacksAPI(kind schema.GroupKind) bool {
	return c.groups != nil && !c.groups[kind.Group]
}

func (s scope) overlaps(other scope) bool {
	return s.kind == other.kind && (s.namespace == other.namespace || s.namespace == "" || other.namespace == "")
}

// damage returns the same one of several causes every time.
func (c *Cluster) damage(asked scope) (first error) {
	if c.ambiguous && asked.kind == evidence.Nodes.GroupKind() {
		return evidence.ErrAmbiguous
	}
	for id, cause := range c.damaged {
		if id.overlaps(asked) && (first == nil || cause.Error() < first.Error()) {
			first = cause
		}
	}
	return first
}
