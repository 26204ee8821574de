package engine

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/builds"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/internal/supervisor"
)

// Run is a plan that has been checked. All takes it to its end. Ginkgo, which asks for one job at a time, calls the
// steps of that itself.
type Run struct {
	engine *Engine
	plan   Plan
	parts  []*part

	jobs      *supervisor.Supervisor
	stop      context.CancelCauseFunc
	compiling sync.WaitGroup
	// launches starts each job once, by its name.
	launches map[string]func() <-chan struct{}
	tally    *tally
	// built is how each program's build has ended.
	built map[string]error
}

// part is one build's share of a run. The compiler has batch and failure to itself until it closes compiled.
type part struct {
	Build
	batch     schedule.Batch
	failure   error
	compiled  chan struct{}
	announced sync.Once
}

// Batches has the jobs of each build. Ask before the run starts.
func (r *Run) Batches() (batches []schedule.Batch) {
	for _, p := range r.parts {
		batches = append(batches, p.batch)
	}
	return batches
}

// All runs every job, some at a time, and gives a report for each build.
func (r *Run) All(ctx context.Context) ([]Report, error) {
	if err := r.Begin(); err != nil {
		return nil, err
	}
	r.Start(ctx, r.engine.progress)
	r.LaunchAll()
	r.Wait()
	reports := r.Finish()
	if ctx.Err() != nil {
		return reports, ErrInterrupted
	}
	for _, p := range r.parts {
		if p.failure != nil && r.plan.NeedsAll {
			return reports, p.failure
		}
	}
	return reports, nil
}

// Begin takes the folders, and lists every case as unfinished.
func (r *Run) Begin() error {
	for _, p := range r.parts {
		if err := r.engine.claim(p.batch.Config.Artifacts); err != nil {
			return err
		}
		if err := p.batch.Enlist(); err != nil {
			return err
		}
	}
	return r.engine.journal.open(r.engine.progress)
}

// Start starts the run's clock and the compiler, and no job yet. The jobs write to output.
func (r *Run) Start(ctx context.Context, output io.Writer) {
	ctx, r.stop = context.WithCancelCause(ctx)
	r.jobs = supervisor.Start(ctx, r.plan.Config, &r.engine.pool, output)
	r.launches, r.tally = map[string]func() <-chan struct{}{}, newTally(r.parts, r.plan.Config.Procs, output)
	var announced []string
	for _, p := range r.parts {
		if id := p.batch.Config.RunID; !slices.Contains(announced, id) {
			r.jobs.Announce(p.batch.Config)
			announced = append(announced, id)
		}
		for _, job := range p.batch.Jobs {
			r.launches[job.Name] = sync.OnceValue(func() <-chan struct{} { return r.launch(p, job) })
		}
	}
	r.compiling.Go(func() {
		for _, p := range r.parts {
			r.compile(r.jobs.Context, p)
			close(p.compiled)
		}
	})
}

func (r *Run) compile(ctx context.Context, p *part) {
	revision, began := p.Revision, time.Now()
	if revision == nil {
		return
	}
	name, err := revision.Component.Name, revision.Failure
	if err == nil {
		var tried bool
		if err, tried = r.built[revision.build().Path]; !tried {
			err = revision.Checkout.Build(ctx, revision.Recipe, revision.Commit)
			r.built[revision.build().Path] = err
		}
	}
	if err == nil {
		p.batch.Config.Builds[name], err = builds.Inspect(ctx, p.batch.Config.Builds[name])
	}
	r.tally.compiled(p, time.Since(began))
	if err == nil || ctx.Err() != nil { // An interrupted run's jobs say so themselves.
		return
	}
	p.failure = fmt.Errorf("%s: %w", p.batch.Label.Caption, err)
	if r.complain(p.batch.Unbuilt(err)); r.plan.NeedsAll {
		r.stop(fmt.Errorf("%s has no build", p.batch.Label.Caption))
	} else {
		r.complain(p.failure)
	}
}

func (r *Run) complain(err error) {
	if err != nil {
		fmt.Fprintln(r.engine.progress, "ERROR:", report.Printable(err.Error()))
	}
}

// Launch waits for a job's build and for room, and starts it unless it has started. The channel closes once it has
// ended and is swept.
func (r *Run) Launch(job schedule.Job) <-chan struct{} { return r.launches[job.Name]() }

func (r *Run) launch(p *part, job schedule.Job) <-chan struct{} {
	<-p.compiled
	done, journal := make(chan struct{}), r.engine.journal
	if job.Lacks != "" || p.failure != nil || journal.restore(p.batch, job) { // Its results are stored.
		r.tally.ended(0)
		close(done)
		return done
	}
	if p.Title != "" && r.jobs.Context.Err() == nil {
		p.announced.Do(func() { fmt.Fprintf(r.engine.progress, "\n== %s\n", report.Printable(p.Title)) })
	}
	r.jobs.Expect(p.batch, job) // Its servers start while its processes do.
	r.jobs.Launch(p.batch, job, func(took time.Duration) {
		r.complain(journal.save(p.batch, job))
		if r.jobs.Context.Err() == nil {
			r.tally.ended(took)
		}
		close(done)
	})
	return done
}

// Wait returns once the jobs that were launched have ended.
func (r *Run) Wait() {
	r.compiling.Wait()
	r.engine.cutShort = r.jobs.Wait() || r.engine.cutShort
	r.stop(nil)
}
