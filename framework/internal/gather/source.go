package gather

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/diagnosis"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// source is what came from one cluster in one go: a folder in the layout, or a loose file.
type source struct {
	path    string
	laidOut bool
	// insights marks an archive of the Insights operator, and ambiguous that names do not tell its Nodes apart.
	insights, ambiguous bool
	notes
	// dated is set by a timestamp file, or by Nodes, which report every five minutes.
	dated   bool
	objects map[identity]*object
	// listed is where it has a list, and folders where its collector saves every object to a file of its own.
	listed, folders map[scope]bool
	// damaged has no name for a list.
	damaged map[identity]error
}

func newSource(name string, laidOut bool) *source {
	return &source{path: name, laidOut: laidOut, objects: map[identity]*object{},
		listed: map[scope]bool{}, folders: map[scope]bool{}, damaged: map[identity]error{}}
}

func (s *source) add(o *object) {
	if o.supersedes(s.objects[o.identity]) {
		s.objects[o.identity] = o
	}
}

// sourcesOf returns nothing if no file was of any use.
func sourcesOf(files []*file) []*source {
	byPath, usable := map[string]*source{}, false
	for _, f := range files {
		if f.isNote() || f.objects == nil && f.listed == nil && (f.problem == nil || f.place.kinds == nil) {
			continue
		}
		name := f.path
		if usable = usable || f.problem == nil; f.place.laidOut {
			name = f.place.root
		}
		if byPath[name] == nil {
			byPath[name] = newSource(name, f.place.laidOut)
		}
		byPath[name].take(f)
	}
	if !usable {
		return nil
	}
	for _, f := range files {
		if s := byPath[path.Dir(f.path)]; s != nil && f.isNote() {
			s.note(f.notes)
		}
	}
	sources := slices.SortedFunc(maps.Values(byPath), func(a, b *source) int { return strings.Compare(a.path, b.path) })
	for _, s := range sources {
		s.coverCollection()
		if s.dated = !s.taken.IsZero(); !s.dated {
			s.guessTime()
		}
	}
	return sources
}

func (s *source) take(f *file) {
	s.insights, s.ambiguous = s.insights || f.place.insights, s.ambiguous || f.ambiguous
	for _, o := range f.objects {
		s.add(o)
		s.ambiguous = s.ambiguous || o.is(evidence.Nodes) && diagnosis.Obfuscated(o.name)
	}
	for _, listed := range f.listed {
		s.listed[listed] = true
	}
	if f.problem != nil {
		for _, kind := range f.place.kinds {
			s.damaged[identity{
				scope{kind, f.place.namespace}, f.place.name,
			}] = fmt.Errorf("%s was passed over", shown(f.path))
		}
	}
}

func (s *source) note(n notes) {
	if !n.taken.IsZero() {
		s.taken = n.taken
	}
	if n.everywhere != nil {
		s.everywhere = n.everywhere
	}
	if n.timers != nil {
		s.timers = n.timers
	}
	for kind, cause := range n.failed {
		s.damaged[identity{scope: scope{kind: kind}}] = cause
	}
}

// guessTime stands in for a timestamp file. It errs early, which makes things look young and so never stuck.
func (s *source) guessTime() {
	for _, o := range s.objects {
		if at := o.latest(); at.After(s.taken) {
			s.taken = at
		}
		s.dated = s.dated || o.is(evidence.Nodes)
	}
}

// isMustGather tells a whole collection from an inspection of a few objects.
func (s *source) isMustGather() bool {
	return s.laidOut && s.objects[identity{scope{kind: evidence.ClusterVersions.GroupKind()}, "version"}] != nil
}
