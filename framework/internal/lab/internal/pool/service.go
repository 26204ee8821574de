package pool

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"net"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/plane"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/socket"
)

// edition changes whenever the calls do, or the way in which servers are started. No run borrows from another edition.
const edition = 2

// Options describe a pool.
type Options struct {
	Dir string
	// Memory is how many bytes its servers may take before idle ones are ended.
	Memory int64
	// Log is told of each server's start and end.
	Log *log.Logger
}

// Serve lends servers until ctx ends, and returns once they have ended.
func Serve(ctx context.Context, listener net.Listener, options Options) {
	p := &pool{ctx: ctx, Options: options, starting: make(chan struct{}, max(runtime.GOMAXPROCS(0), 2))}
	defer p.running.Wait()
	socket.Serve(ctx, listener, func(ctx context.Context) (*borrower, func()) {
		b := &borrower{pool: p, ctx: ctx}
		return b, func() { _ = b.Return(socket.None{}, nil) }
	})
}

// borrower is one connection, which has at most one server. Its exported methods are the calls.
type borrower struct {
	pool *pool
	ctx  context.Context

	mu     sync.Mutex
	server *server
	// stops close the ways to and from the server, so that nothing of this borrower's reaches the next one.
	stops []func()
}

// About is what a run asks of a pool before it uses one.
type About struct {
	Edition int
	// Isolated says that its servers have no network. Network names the one that they are in.
	Isolated bool
	Network  string
}

func (*borrower) About(_ socket.None, about *About) error {
	*about = About{edition, isolate.Inside(), isolate.Network()}
	return nil
}

func (b *borrower) Prepare(want Want, _ *socket.None) error { return b.pool.prepare(b.ctx, want) }

// Lent is a server for one borrower, which reaches it through a Unix socket.
type Lent struct {
	plane.Access
	Socket string
}

func (b *borrower) Borrow(want Want, lent *Lent) (err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.server != nil {
		return errors.New("this connection has a server already")
	}
	if b.server, err = b.pool.take(b.ctx, want); err != nil {
		return err
	}
	*lent = Lent{b.server.plane.Access, filepath.Join(b.pool.Dir, rand.Text()[:8]+".sock")}
	listener, err := net.Listen("unix", lent.Socket)
	if err == nil {
		b.stops = append(b.stops, isolate.Relay(listener, "tcp", fmt.Sprint("127.0.0.1:", b.server.plane.Port)))
	}
	return err
}

// Forward gives a port on which the server reaches a Unix socket of the borrower's.
func (b *borrower) Forward(path string, port *int) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	free, stop, err := isolate.Forward(path)
	if err == nil {
		*port, b.stops = free, append(b.stops, stop)
	}
	return err
}

// Watch returns when the server dies, with the cause.
func (b *borrower) Watch(socket.None, *socket.None) error {
	b.mu.Lock()
	s := b.server
	if b.mu.Unlock(); s == nil {
		return nil
	}
	select {
	case <-s.life.Done():
		return context.Cause(s.life)
	case <-b.ctx.Done():
		return socket.ErrGone
	}
}

func (b *borrower) Return(socket.None, *socket.None) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, stop := range b.stops {
		stop()
	}
	if b.server != nil {
		b.pool.giveBack(b.server)
	}
	b.server, b.stops = nil, nil
	return nil
}
