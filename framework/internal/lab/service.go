package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/barehub"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/process"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/wait"
	"github.com/ocp-repro/ocp-repro/internal/socket"
)

// service is one job's connection. Its exported methods are the calls of labinfo.Client.
type service struct {
	ctx       context.Context
	lender    barehub.Lender
	publisher *launcher.Publisher
	// hub is nil in a lab whose cases borrow theirs.
	hub *plane.Plane

	mu       sync.Mutex
	borrowed *barehub.Case
}

func (s *service) Info(namespace string, info *labinfo.Info) error {
	*info, _ = s.publisher.Read(namespace)
	info.HubDown = s.hub != nil && s.hub.IsDown()
	return nil
}

// deathNotice is how long the lab may take to learn why a server has stopped answering.
const deathNotice = 5 * time.Second

func (s *service) AwaitCause(namespace string, _ *socket.None) error {
	var planes []*plane.Plane
	if borrowed := s.current(); borrowed != nil {
		planes = borrowed.Planes()
	} else if s.hub != nil {
		planes = append(planes, s.hub)
	}
	// A server that only hangs has no cause to give.
	_ = wait.For(s.ctx, "the cause of a server's silence", deathNotice, func(ctx context.Context) error {
		if info, _ := s.publisher.Read(namespace); info.Failures == nil &&
			slices.ContainsFunc(planes, func(p *plane.Plane) bool { return !p.Answers(ctx) }) {
			return errors.New("none is known")
		}
		return nil
	})
	return nil
}

func (s *service) programs(query labinfo.Query) []launcher.Program {
	_, all := s.publisher.Read(query.Namespace)
	return slices.DeleteFunc(all,
		func(p launcher.Program) bool { return query.Component != "" && p.Component != query.Component })
}

func (s *service) Logs(query labinfo.Query, logs *[]labinfo.Log) error {
	var paths []string
	if query.Component == "" {
		paths = append(paths, filepath.Join(s.lender.Host.Dir, logName))
	}
	for _, program := range s.programs(query) {
		paths = append(paths, program.Log)
	}
	for _, path := range paths {
		text, err := process.ReadEnd(path)
		if err != nil {
			return err
		}
		*logs = append(*logs, labinfo.Log{Name: filepath.Base(path), Text: text})
	}
	return nil
}

func (s *service) Open(order labinfo.Order, opened *labinfo.Opened) (err error) {
	_ = s.Return(socket.None{}, nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.borrowed = &barehub.Case{Lender: s.lender, Info: s.publisher.Entry(order.Name + ".bare")}
	*opened, err = s.borrowed.Open(s.ctx, order)
	return err
}

var errNotBare = errors.New("that is only for a component on a bare hub")

func (s *service) Start(settings labinfo.Settings, values *map[string]string) error {
	borrowed := s.current()
	if borrowed == nil {
		return errNotBare
	}
	given, err := borrowed.Start(s.ctx, settings)
	maps.Copy(*values, given) // JSON-RPC takes a null for an error.
	return err
}

func (s *service) current() *barehub.Case {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.borrowed
}

func (s *service) Metrics(_ socket.None, text *string) error {
	borrowed := s.current()
	if borrowed == nil {
		return errNotBare
	}
	transport := &http.Transport{
		DisableKeepAlives: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", borrowed.MetricsSocket())
		},
	}
	request, _ := http.NewRequestWithContext(s.ctx, http.MethodGet, "http://localhost/metrics", nil) // It is sound.
	response, err := transport.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("it serves no metrics on its site's MetricsPort: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("asking for its metrics: %s", response.Status)
	}
	body, err := io.ReadAll(response.Body)
	*text = string(body)
	return err
}

func (s *service) Return(socket.None, *socket.None) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.borrowed != nil {
		s.borrowed.Return()
	}
	s.borrowed = nil
	return nil
}
