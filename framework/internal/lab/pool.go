package lab

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/pool"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/orphan"
	"github.com/ocp-repro/ocp-repro/internal/paths"
	"github.com/ocp-repro/ocp-repro/internal/socket"
)

// A pool's socket is in its folder. Other runs look for the first.
const (
	sharedSocket = "pool.sock"
	ownSocket    = "run.sock"
)

func servePool(ctx context.Context, req request, ready func(config.Config)) error {
	listener, err := net.Listen("unix", filepath.Join(req.Dir, req.Socket))
	if err != nil {
		return err
	}
	ready(config.Config{})
	options := pool.Options{
		Dir: req.Dir, Memory: int64(req.Config.Lab.PoolMemory) << 20, Log: log.New(io.Discard, "", log.Ltime),
	}
	if req.Socket == sharedSocket { // It has a terminal of its own.
		options.Log.SetOutput(os.Stderr)
	}
	pool.Serve(ctx, listener, options)
	return nil
}

// Pool is the one that a command's bare hubs come from: that of a lab that is up, or else its own.
type Pool struct {
	Progress io.Writer

	mu     sync.Mutex
	socket string
	// own is zero unless this command has started the pool.
	own labinfo.Lab
}

// Share starts a pool that this user's other commands find.
func (p *Pool) Share(ctx context.Context, cfg config.Config) error {
	return p.start(ctx, cfg, sharedSocket)
}

func (p *Pool) start(ctx context.Context, cfg config.Config, socket string) error {
	var border *isolate.Options
	if !cfg.NoIsolation {
		border = &isolate.Options{}
	}
	started, err := start(ctx, poolRole, request{Config: config.Config{Lab: cfg.Lab}, Socket: socket}, border)
	if err == nil {
		p.socket, p.own = filepath.Join(started.Dir, socket), started
	}
	return err
}

// Ended closes once the process of a pool that this command has started is gone.
func (p *Pool) Ended() <-chan struct{} { return p.own.Ended }

// Socket finds or starts the pool, and another once that one has gone.
func (p *Pool) Socket(ctx context.Context, cfg config.Config) (string, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.socket != "" {
		// Its own pool may only be slow, and other jobs have its servers.
		if err := pool.Check(
			ctx,
			p.socket,
			!cfg.NoIsolation,
		); err == nil ||
			p.own.Stop != nil && !errors.Is(err, socket.ErrGone) {
			return p.socket, nil
		}
	}
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	p.close()
	complain(orphan.ClearAbandoned())
	for _, dir := range orphan.Homes() {
		if socket := filepath.Join(dir, sharedSocket); !paths.Exists(socket) {
			continue
		} else if err := pool.Check(ctx, socket, !cfg.NoIsolation); err != nil {
			fmt.Fprintf(p.Progress, "Not using the lab that is up in %s: %v.\n", dir, err)
		} else {
			fmt.Fprintf(p.Progress, "Using the lab that is up in %s.\n", dir)
			p.socket = socket
			return socket, nil
		}
	}
	err := p.start(ctx, cfg, ownSocket)
	return p.socket, err
}

// Prepare returns once the pool has the servers for an order, so that a case need not wait for their start.
func (p *Pool) Prepare(ctx context.Context, cfg config.Config, order labinfo.Order) error {
	socket, err := p.Socket(ctx, cfg)
	if err != nil {
		return err
	}
	cfg.Builds = map[string]config.Build{order.Component: cfg.Builds[order.Component]}
	lender, err := lenderOf(cfg)
	if err != nil {
		return err
	}
	wants, err := lender.Wants(ctx, order)
	if err != nil {
		return err
	}
	var starting errgroup.Group
	for _, want := range wants {
		starting.Go(func() error { return pool.Prepare(ctx, socket, want) })
	}
	return starting.Wait()
}

// Close ends a pool that this command has started.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.close()
}

func (p *Pool) close() {
	if p.own.Stop != nil {
		p.own.Stop()
	}
	p.socket, p.own = "", labinfo.Lab{}
}
