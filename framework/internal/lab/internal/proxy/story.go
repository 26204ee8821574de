package proxy

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// The story's limits. Beyond them a write is only counted.
const (
	mostWrites      = 2000
	mostWritesOfOne = 200
	mostBytes       = 32 << 20
	mostChanges     = 500
)

// A write gets the lines that are printed within a moment of it, up to linesAround on each side.
const (
	moment      = 100 * time.Millisecond
	linesAround = 2
	// errorDelay is how much later a line may quote its error.
	errorDelay = 5 * time.Second
	// lineBytes is enough to find a credential in what is shown of a line.
	lineBytes = 8 << 10
)

// key names an object.
type key struct {
	resource        schema.GroupResource
	namespace, name string
	spoke           bool
}

// write is one of the story's, not yet masked.
type write struct {
	key
	server            *server
	at, answered      time.Time
	verb, subresource string
	code, size        int
	refusal           string
	fault             verdict.FaultKind
	changes           []change
	// object is what the write left, until the story has taken it.
	object        *unstructured.Unstructured
	before, after []string
}

type line struct {
	at   time.Time
	text string
}

// story is kept in memory, within its limits.
type story struct {
	mu      sync.Mutex
	writes  []*write
	objects map[key]*written
	size    int
	// untold counts the writes that came when the whole story was full.
	untold int
	recent []line
}

// written is an object as the component last wrote it.
type written struct {
	*unstructured.Unstructured
	told, untold int
}

// hasRoom counts a write for which there is none.
func (s *story) hasRoom(of key) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if object := s.objects[of]; object != nil && object.told >= mostWritesOfOne {
		object.untold++
		return false
	} else if len(s.writes) >= mostWrites || s.size >= mostBytes {
		s.untold++
		return false
	}
	return true
}

// version returns the object that an update was made from, if that is the one which the component last wrote.
func (s *story) version(of key, sent *unstructured.Unstructured) *unstructured.Unstructured {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last := s.objects[of]; sent != nil && last != nil && last.Unstructured != nil &&
		last.GetResourceVersion() == sent.GetResourceVersion() && last.GroupVersionKind() == sent.GroupVersionKind() {
		return last.Unstructured
	}
	return nil
}

func (s *story) add(w *write) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.objects == nil {
		s.objects = map[key]*written{}
	}
	if s.objects[w.key] == nil {
		s.objects[w.key] = &written{}
	}
	object := s.objects[w.key]
	if object.told++; w.object != nil {
		object.Unstructured, w.object = w.object, nil
	}
	for _, l := range s.recent {
		if w.at.Sub(l.at) < moment {
			w.before = append(w.before, l.text)
		}
	}
	w.answered, s.recent, s.size, s.writes = time.Now(), nil, s.size+w.size, append(s.writes, w)
}

// Printed takes a line of the component's log.
func (r *Recorder) Printed(text []byte) {
	l, s := line{time.Now(), fmt.Sprintf("%.*s", lineBytes, text)}, &r.story
	// A line of a stack trace is indented, or one word.
	if r.isProbe(l.text) || strings.HasPrefix(l.text, "\t") || !strings.ContainsAny(l.text, ` "`) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// What a component says of an error may come many writes later, when its pass has ended.
	for i := len(s.writes) - 1; i >= 0 && l.at.Sub(s.writes[i].answered) < errorDelay; i-- {
		w := s.writes[i]
		if len(w.after) <= linesAround && w.isCauseOf(l.text) {
			w.after = append(w.after, l.text)
			return
		}
	}
	if n := len(
		s.writes,
	); n > 0 && len(s.writes[n-1].after) < linesAround &&
		l.at.Sub(s.writes[n-1].answered) < moment {
		s.writes[n-1].after = append(s.writes[n-1].after, l.text)
		return
	}
	s.recent = append(s.recent[max(len(s.recent)-linesAround+1, 0):], l)
}

// isCauseOf reports a line that quotes the write's error. A log escapes its quotation marks.
func (w *write) isCauseOf(line string) bool {
	if w.fault == verdict.Fail || w.fault == verdict.LoseAnswer {
		return strings.Contains(line, "the lab has ")
	}
	return w.refusal != "" && strings.Contains(strings.ReplaceAll(line, `\`, ""), w.refusal)
}
