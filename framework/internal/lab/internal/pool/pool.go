// Package pool keeps API servers, and lends each to one case at a time. Giving one back rolls it back. The pool knows
// no component and no bug, so it serves any build of this program.
package pool

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"
)

var (
	errNeedsCRDs = errors.New("the pool has no such server")
	errOverLimit = errors.New("the pool is over its limit of memory")
)

type pool struct {
	ctx context.Context
	Options
	running sync.WaitGroup
	// starting has a place for each server that may start now. More would all be late, and could all time out.
	starting chan struct{}

	mu      sync.Mutex
	servers []*server
}

// add starts a server. The caller holds the lock.
func (p *pool) add(want Want) (*server, error) {
	if want.CRDs == nil {
		return nil, errNeedsCRDs
	}
	ready := make(chan struct{})
	s := &server{key: want.Key, ready: ready, used: time.Now()}
	s.life, s.end = context.WithCancelCause(p.ctx)
	p.servers = append(p.servers, s)
	p.running.Go(func() {
		p.starting <- struct{}{}
		name, began := "an API server of Kubernetes "+want.Binaries.Version, time.Now()
		s.run(p.Dir, want, func() {
			<-p.starting
			if close(ready); s.life.Err() == nil {
				p.Log.Printf("started %s in %.1fs", name, time.Since(began).Seconds())
			}
			p.trim()
		})
		if p.ctx.Err() == nil {
			p.Log.Printf("dropped %s: %v", name, context.Cause(s.life))
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		p.servers = slices.DeleteFunc(p.servers, func(other *server) bool { return other == s })
	})
	return s, nil
}

// find prefers a server that is ready to one that is starting, or is being rolled back. The caller holds the lock.
func (p *pool) find(key string, alsoLent bool) (found *server) {
	for _, s := range p.servers {
		if s.key == key && s.life.Err() == nil && (alsoLent || !s.lent) && (found == nil || s.isReady()) {
			found = s
		}
	}
	return found
}

// prepare returns once the pool has a server of that sort, even one that is lent now.
func (p *pool) prepare(ctx context.Context, want Want) (err error) {
	p.mu.Lock()
	s := p.find(want.Key, true)
	if s == nil {
		if s, err = p.add(want); err != nil {
			p.mu.Unlock()
			return err
		}
	}
	s.used = time.Now()
	ready := s.ready
	p.mu.Unlock()
	return s.await(ctx, ready)
}

func (s *server) await(ctx context.Context, ready <-chan struct{}) error {
	select {
	case <-ready:
		return context.Cause(s.life)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// take gives a clean server. One that has failed meanwhile costs nothing, unless it was started for this borrower.
func (p *pool) take(ctx context.Context, want Want) (_ *server, err error) {
	for {
		p.mu.Lock()
		s := p.find(want.Key, false)
		isNew := s == nil
		if isNew {
			if s, err = p.add(want); err != nil {
				p.mu.Unlock()
				return nil, err
			}
		}
		s.lent = true
		ready := s.ready
		p.mu.Unlock()
		if err = s.await(ctx, ready); err == nil {
			// A request of the last borrower's may have been stored after the rollback.
			s.restore()
			err = context.Cause(s.life)
		}
		if err == nil {
			return s, nil
		}
		p.mu.Lock()
		s.lent = false
		p.mu.Unlock()
		if isNew || ctx.Err() != nil {
			return nil, err
		}
	}
}

// giveBack returns at once. The next borrower waits for the rollback, which is much quicker than a start.
func (p *pool) giveBack(s *server) {
	p.mu.Lock()
	defer p.mu.Unlock()
	ready := make(chan struct{})
	s.lent, s.ready, s.used = false, ready, time.Now()
	p.running.Go(func() {
		if s.restore(); s.life.Err() == nil {
			s.plane.ForgetHistory(s.life)
		}
		close(ready)
		p.trim()
	})
}

// trim ends the idle servers that have waited longest, until the pool is within its limit.
func (p *pool) trim() {
	p.mu.Lock()
	defer p.mu.Unlock()
	ready := slices.DeleteFunc(slices.Clone(p.servers), func(s *server) bool { return !s.isReady() })
	slices.SortFunc(ready, func(a, b *server) int { return a.used.Compare(b.used) })
	var total int64
	for _, s := range ready {
		total += s.plane.Memory()
	}
	for _, s := range ready {
		if total > p.Memory && !s.lent {
			total -= s.plane.Memory()
			s.end(errOverLimit)
		}
	}
}
