package guest

import (
	"context"
	"fmt"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/launcher"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/framework/release"
)

// maxFailures is how many failures of a control plane can wait for its owner.
const maxFailures = 8

// spare is a guest's control plane, from before it is known whose it will be.
type spare struct {
	topology string
	stream   release.Stream
	cancel   context.CancelFunc
	failed   chan error
	up       chan struct{}
	plane    *plane.Plane
	err      error
}

// Expect starts the control plane of a guest that is about to be asked for, so that it comes up beside the hub's.
func (f *Fleet) Expect(ctx context.Context, kind Kind, stream facts.Stream) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.spares = append(f.spares, f.newSpare(ctx, kind, stream))
}

// take returns a control plane that was expected, or else starts one.
func (f *Fleet) take(ctx context.Context, kind Kind, stream facts.Stream) *spare {
	f.mu.Lock()
	defer f.mu.Unlock()
	for i, s := range f.spares {
		if s.topology == kind.Topology && s.stream == stream.Stream {
			f.spares = slices.Delete(f.spares, i, i+1)
			return s
		}
	}
	return f.newSpare(ctx, kind, stream)
}

func (f *Fleet) newSpare(ctx context.Context, kind Kind, stream facts.Stream) *spare {
	s := &spare{
		topology: kind.Topology,
		stream:   stream.Stream,
		failed:   make(chan error, maxFailures),
		up:       make(chan struct{}),
	}
	ctx, s.cancel = context.WithCancel(ctx)
	f.started++
	o := kind.Plane
	o.Name, o.Stream, o.CRDs, o.Uncached = fmt.Sprint("guest-", f.started), stream, f.Launcher.CRDs(kind.Topology), true
	o.ClusterScoped = slices.Concat(basicKinds, o.ClusterScoped)
	o.Namespaces = append(slices.Clone(o.Namespaces), platformNamespace)
	o.Failed = func(err error) {
		select {
		case s.failed <- err:
		default:
		}
	}
	go func() {
		defer close(s.up)
		s.plane, s.err = f.Host.Start(ctx, o)
	}()
	return s
}

// assign returns the control plane once it is up. It ends with ctx, and reports its failures to info.
func (s *spare) assign(ctx context.Context, info launcher.Entry) (*plane.Plane, error) {
	context.AfterFunc(ctx, s.cancel)
	if <-s.up; s.err != nil {
		return nil, s.err
	}
	s.plane.Go(func(ctx context.Context) error {
		for {
			select {
			case err := <-s.failed:
				info.Fail(err)
			case <-ctx.Done():
				return nil
			}
		}
	})
	return s.plane, nil
}

func (s *spare) stop() {
	s.cancel()
	if <-s.up; s.err == nil {
		s.plane.Stop()
	}
}
