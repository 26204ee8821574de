package proxy

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const (
	// lagTime is how long LagAfter lasts.
	lagTime = time.Second
	// touched is the annotation that Conflict writes.
	touched = "ocp-repro/touched"
)

// fault is one that has been set. The recorder's lock guards it.
type fault struct {
	verdict.Fault
	resources []schema.GroupResource
	// seen counts the requests that have matched.
	seen  int
	fired time.Time
	// over closes once the fault holds nothing back any more.
	over  chan struct{}
	ended time.Time
	end   func()
}

// Set returns the fault's number.
func (r *Recorder) Set(wanted verdict.Fault) (int, error) {
	r.mu.Lock()
	servers := slices.Clone(r.servers)
	r.mu.Unlock()
	i := slices.IndexFunc(servers, func(s *server) bool { return s.Spoke == wanted.Request.Spoke })
	if i < 0 {
		return 0, errors.New("the component has no spoke")
	} else if err := check(wanted); err != nil {
		return 0, err
	}
	resources, err := servers[i].kinds.resources(wanted.Request)
	if err != nil {
		return 0, err
	}
	f := &fault{Fault: wanted, resources: resources, over: make(chan struct{})}
	f.end = sync.OnceFunc(func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		f.ended = time.Now()
		close(f.over)
	})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.faults = append(r.faults, f)
	return len(r.faults) - 1, nil
}

// check refuses a fault that no request could meet.
func check(f verdict.Fault) error {
	request, known := f.Request, []string{"create", "update", "patch", "delete", "deletecollection"}
	switch f.Kind {
	case verdict.Lag:
		if request != (verdict.Request{Kind: request.Kind, Spoke: request.Spoke}) {
			return errors.New("a watch lags for a whole kind: give only Kind, and Spoke")
		}
	case verdict.Conflict:
		known = []string{"update", "patch", "delete"}
	case verdict.Fail, verdict.LoseAnswer, verdict.Hold:
		known = append(known, "get", "list", "watch")
	}
	switch {
	case request.Verb != "" && !slices.Contains(known, request.Verb):
		return fmt.Errorf("its Verb must be one of %s", strings.Join(known, ", "))
	case request.Field != "" && !slices.Contains([]string{"", "create", "update", "patch"}, request.Verb):
		return fmt.Errorf("a %s changes no Field", request.Verb)
	case strings.Contains(request.Name, "/"):
		return errors.New("its Name must be without the namespace")
	case request.Occurrence < 0:
		return errors.New("its Occurrence counts from 1")
	}
	return nil
}

// Faults are those that have been set, by their numbers.
func (r *Recorder) Faults() (all []labinfo.Fault) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, f := range r.faults {
		all = append(all, labinfo.Fault{Fault: f.Fault, FiredAt: f.fired, EndedAt: f.ended})
	}
	return all
}

// Release ends a Hold or a Lag.
func (r *Recorder) Release(number int) {
	r.mu.Lock()
	f := r.faults[number]
	r.mu.Unlock()
	f.end()
}

// waiting returns the faults about a call's kind that are not over, and satisfy a condition.
func (s *server) waiting(c *call, also func(*fault) bool) (found []*fault) {
	s.recorder.mu.Lock()
	defer s.recorder.mu.Unlock()
	for _, f := range s.recorder.faults {
		if f.ended.IsZero() && f.Request.Spoke == s.Spoke && slices.Contains(f.resources, c.resource) && also(f) {
			found = append(found, f)
		}
	}
	return found
}

func (f *fault) selects(c *call) bool {
	r := f.Request
	return !f.Fired && f.Kind != verdict.Lag && r.Subresource == c.subresource && (r.Name == "" || r.Name == c.name) &&
		(r.Verb == c.verb || r.Verb == "" && c.writes()) && !c.URL.Query().Has("dryRun") &&
		(f.Kind != verdict.Conflict || c.verb != "create" && c.verb != "deletecollection")
}

// meet counts a call for each fault that selects it, and fires the first whose turn it is.
func (s *server) meet(c *call) (met *fault) {
	changes := sync.OnceValue(func() []change { return s.dryRun(c) })
	for _, f := range s.waiting(c, func(f *fault) bool { return f.selects(c) }) {
		if field := f.Request.Field; field != "" &&
			!slices.ContainsFunc(changes(), func(c change) bool { return verdict.IsBelow(c.field, field) }) {
			continue
		}
		if !s.recorder.count(f, met == nil) {
			continue
		}
		if f.Kind == verdict.Conflict && !s.touch(c) {
			s.recorder.mu.Lock()
			f.Fired, f.fired = false, time.Time{} // The next request may find its object.
			s.recorder.mu.Unlock()
			continue
		}
		met = f
	}
	return met
}

// count reports whether the fault fires. One that finds its request taken by another fires at the next.
func (r *Recorder) count(f *fault, free bool) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if f.seen++; f.Fired || !free || f.seen < f.Request.Occurrence {
		return false
	}
	f.Fired, f.fired = true, time.Now()
	return true
}

// dryRun asks the server what a write would change, so that patches of every type are read as it reads them.
func (s *server) dryRun(c *call) []change {
	if !c.hasFields() {
		return nil
	}
	var before *unstructured.Unstructured
	if c.verb != "create" {
		before = s.get(c.Context(), c.URL.Path)
	}
	request, query := c.outgoing(), c.URL.Query()
	query.Set("dryRun", "All")
	request.URL.RawQuery = query.Encode()
	request.Header.Set("Accept", "application/json")
	response, err := s.next.RoundTrip(request)
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode >= http.StatusBadRequest {
		return nil
	}
	return diff(before, decode(response.Header, body))
}

// touch gets in before a write, as another controller would.
func (s *server) touch(c *call) bool {
	patch := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %q}}}`, touched, time.Now().Format(time.RFC3339Nano))
	_, err := s.lab.Patch(types.MergePatchType).AbsPath(c.objectPath()).Body(patch).DoRaw(c.Context())
	return err == nil
}

// laggingBody is a watch's. It holds back what has arrived, and so keeps the order of events.
type laggingBody struct {
	io.ReadCloser
	call   *call
	server *server
}

func (b *laggingBody) Read(into []byte) (int, error) {
	n, err := b.ReadCloser.Read(into)
	if n == 0 {
		return 0, err
	}
	lags := func(f *fault) bool { return f.Kind == verdict.Lag || f.Kind == verdict.LagAfter && f.Fired }
	for _, f := range b.server.waiting(b.call, lags) {
		if f.Kind == verdict.Lag && b.server.recorder.count(f, true) {
			held := *b.call
			held.name = ""
			b.server.tell(&held, &write{at: time.Now(), code: http.StatusOK, fault: f.Kind})
		}
		select {
		case <-f.over:
		case <-b.call.Context().Done():
			return 0, b.call.Context().Err()
		}
	}
	return n, err
}
