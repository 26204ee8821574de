package supervisor

import (
	"context"
	"sync"

	"github.com/ocp-repro/ocp-repro/framework/internal/lab"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
)

// ahead has a pool start the servers of jobs that are about to run, one job's at a time: a case mostly waits, and a
// server's start mostly computes.
type ahead struct {
	pool *lab.Pool
	// last closes once the jobs so far have their servers.
	mu   sync.Mutex
	last chan struct{}
	seen map[string]bool
}

// Expect says that a job will be launched soon.
func (s *Supervisor) Expect(batch schedule.Batch, job schedule.Job) {
	a := &s.ahead
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.seen[job.Name] || !job.Borrows() {
		return
	}
	a.seen[job.Name] = true
	earlier, done := a.last, make(chan struct{})
	a.last = done
	go func() {
		defer close(done)
		if earlier != nil {
			<-earlier
		}
		// The job meets the same errors, and reports them.
		if order, err := batch.Order(job); err == nil && s.Context.Err() == nil {
			_ = a.pool.Prepare(s.Context, batch.Config, order)
		}
	}()
}

// wait is for a supervisor whose context has ended.
func (a *ahead) wait() {
	if a.last != nil {
		<-a.last
	}
}

// lend tells a job's configuration where its hubs come from, if it borrows any.
func (s *Supervisor) lend(ctx context.Context, batch *schedule.Batch, job schedule.Job) (err error) {
	if job.Borrows() {
		batch.Config.Pool, err = s.ahead.pool.Socket(ctx, batch.Config)
	}
	return err
}
