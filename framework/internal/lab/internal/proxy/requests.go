package proxy

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
)

// MostRequests is how many a component may make. The judges need them all, so none can be dropped.
const MostRequests = 250_000

// requestLog is a file, so that a hot loop does not fill the lab's memory.
type requestLog struct {
	file *os.File
	full chan struct{}

	mu    sync.Mutex
	count int
	size  int64
	// err is the first failure to write. A judge must not take what is then missing for silence.
	err error
}

func (l *requestLog) add(request labinfo.Request) {
	line, _ := json.Marshal(request) // It is plain data.
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.count++; l.count == MostRequests {
		close(l.full)
	}
	if l.err == nil {
		if _, l.err = l.file.Write(append(line, '\n')); l.err == nil {
			l.size += int64(len(line)) + 1
		}
	}
}

// Full closes at MostRequests.
func (r *Recorder) Full() <-chan struct{} { return r.requests.full }

// ReadRequests returns those that a reader has not had, and moves its place.
func (r *Recorder) ReadRequests(places labinfo.Places) (more []labinfo.Request, err error) {
	l := &r.requests
	l.mu.Lock()
	name, size, lost := l.file.Name(), l.size, l.err
	l.mu.Unlock()
	select {
	case <-r.closed: // A request that was under way has found the file closed.
		lost = nil
	default:
	}
	if lost != nil {
		return nil, fmt.Errorf("recording the component's requests: %w", lost)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	for lines := json.NewDecoder(io.NewSectionReader(file, places[name], size-places[name])); lines.More(); {
		var request labinfo.Request
		if err := lines.Decode(&request); err != nil {
			return nil, err
		}
		more = append(more, request)
	}
	places[name] = size
	return more, nil
}
