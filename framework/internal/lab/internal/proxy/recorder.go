package proxy

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Recorder has the requests, the story and the faults of one instance of a component, through all its starts.
type Recorder struct {
	// probe is in the name of each object of its probe, and of what it makes for those.
	probe    string
	requests requestLog
	story    story
	kills    chan func()
	closed   chan struct{}
	// tokens has, as keys, the Authorization headers that have come.
	tokens sync.Map

	mu      sync.Mutex
	servers []*server
	stops   []func()
	faults  []*fault
	// leases has the path of each that the component has written.
	leases map[string]*server
}

// NewRecorder keeps its file in a folder.
func NewRecorder(dir, probe string) (*Recorder, error) {
	file, err := os.CreateTemp(dir, "requests-*.jsonl")
	if err != nil {
		return nil, err
	}
	return &Recorder{
		probe: probe, requests: requestLog{file: file, full: make(chan struct{})}, kills: make(chan func()),
		closed: make(chan struct{}), leases: map[string]*server{},
	}, nil
}

// Close ends its servers. What it has recorded can still be read.
func (r *Recorder) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	close(r.closed)
	for _, stop := range r.stops {
		stop()
	}
	_ = r.requests.file.Close()
}

func (r *Recorder) isProbe(text string) bool { return strings.Contains(text, r.probe) }

// HasSeen reports that a request has come with a token.
func (r *Recorder) HasSeen(token string) bool {
	_, seen := r.tokens.Load("Bearer " + token)
	return seen
}

// Kills asks for the program to be killed. Call the function that it gives once the program is ready again.
func (r *Recorder) Kills() <-chan func() { return r.kills }

func (r *Recorder) noteLease(s *server, c *call) {
	path := c.URL.Path
	if c.verb == "create" {
		path += "/" + c.name
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.leases[path] = s
}

// DropLeases spares a program that was killed the minute or two in which its old leases would run out.
func (r *Recorder) DropLeases(ctx context.Context) (err error) {
	r.mu.Lock()
	leases := r.leases
	r.leases = map[string]*server{}
	r.mu.Unlock()
	for path, s := range leases {
		if _, failure := s.lab.Delete().AbsPath(path).DoRaw(ctx); !apierrors.IsNotFound(failure) {
			err = errors.Join(err, failure)
		}
	}
	return err
}
