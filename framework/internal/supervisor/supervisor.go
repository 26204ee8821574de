// Package supervisor runs each job in a child process, because Ginkgo runs specs once a process
// and takes a second signal as an order to skip its cleanup.
package supervisor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"syscall"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/publish"
	"github.com/ocp-repro/ocp-repro/framework/internal/runner"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/internal/sweep"
	"github.com/ocp-repro/ocp-repro/framework/wait"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/orphan"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

// JobRole is the name under which a child runs.
const JobRole reexec.Role = "repro-job"

// Supervisor starts jobs on request. When its context ends or the run's time is up, each running child gets one
// signal, and no new child starts. Its owner holds off signals with Interruptible until the reports are written.
type Supervisor struct {
	// Context ends when the run is to stop.
	Context  context.Context
	progress io.Writer
	space    *room
	children sync.WaitGroup
	ahead    ahead
	// atEnd is called in order once the last job has ended.
	atEnd []func()
}

// Start starts the run's clock, and no job yet.
func Start(ctx context.Context, cfg config.Config, pool *lab.Pool, progress io.Writer) *Supervisor {
	s := &Supervisor{
		progress: progress,
		space:    newRoom(cfg.Procs, cfg.MaxClusters),
		ahead:    ahead{pool: pool, seen: map[string]bool{}},
	}
	var cancel func()
	if limit := cfg.Timeouts.Run; limit > 0 {
		s.Context, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("the run timed out after %s", limit))
	} else {
		s.Context, cancel = context.WithCancel(ctx)
	}
	quiet := context.AfterFunc(s.Context, func() {
		fmt.Fprintf(progress, "Interrupted (%v): collecting evidence and cleaning up.\n", context.Cause(s.Context))
	})
	s.atEnd = []func(){func() { quiet() }, cancel, s.ahead.wait}
	return s
}

// Announce shows a run's id on a live hub until the last job has ended. Call it before any job is launched.
func (s *Supervisor) Announce(cfg config.Config) {
	if cfg.Target == config.TargetLive {
		fmt.Fprintf(s.progress, "If this run is killed, clean up with: %s cleanup --config FILE --run-id %s\n",
			self.Name, cfg.RunID)
		s.atEnd = append(s.atEnd, beat(cfg))
	}
}

// Launch waits for room and starts a job. It calls ended once the job is over and swept, with how long that took.
func (s *Supervisor) Launch(batch schedule.Batch, job schedule.Job, ended func(time.Duration)) {
	needs := batch.Needs(job)
	if !s.space.enter(needs) {
		const cause = "what earlier jobs could not remove still holds the hosts, or counts against maxClusters"
		complain(s.progress, job, batch.Abandon(job, cause))
		ended(0)
		return
	}
	s.children.Go(func() {
		began := time.Now()
		complain(s.progress, job, s.runJob(batch, job))
		if left, err := batch.Ledger(job).Pending(); err != nil || len(left) > 0 {
			needs = schedule.Needs{}
		}
		ended(time.Since(began))
		s.space.leave(needs)
	})
}

// Wait returns once the jobs that were launched have ended. It reports whether they were told to stop.
func (s *Supervisor) Wait() (stopped bool) {
	s.children.Wait()
	stopped = s.Context.Err() != nil
	for _, end := range s.atEnd {
		end()
	}
	return stopped
}

func complain(progress io.Writer, job schedule.Job, err error) {
	if err != nil {
		fmt.Fprintf(progress, "ERROR: %s on %s: %s\n", job.Bug, job.Release.Version, report.Printable(err.Error()))
	}
}

func (s *Supervisor) runJob(batch schedule.Batch, job schedule.Job) error {
	ctx, progress := s.Context, s.progress
	if ctx.Err() != nil {
		return batch.Abandon(job, context.Cause(ctx).Error())
	} else if err := s.lend(ctx, &batch, job); err != nil {
		return batch.Abandon(job, err.Error())
	}
	var errs []error
	batch.Jobs = []schedule.Job{job}
	childErr := runChild(ctx, batch, progress)
	if childErr != nil {
		childErr = fmt.Errorf("its process: %w", childErr)
	}
	cause := context.Cause(ctx)
	if cause == nil {
		cause = childErr
	}
	if batch.Config.Target == config.TargetLab { // The job may have died together with its lab.
		errs = append(errs, orphan.ClearAbandoned())
	}
	if cause != nil {
		errs = append(errs, childErr, batch.Abandon(job, cause.Error()))
	}
	errs = append(errs, publish.Reports(batch.Config.Artifacts),
		sweepAfter(context.WithoutCancel(ctx), batch, job, childErr != nil, progress))
	return errors.Join(errs...)
}

func runChild(interrupted context.Context, batch schedule.Batch, progress io.Writer) error {
	if batch.Config.DebugSpec { // A debugger does not follow into a child.
		runner.Suite{Batch: batch, StartLab: lab.Start, Progress: progress}.Run()
		return nil
	}
	cmd, err := JobRole.Command()
	if err != nil {
		return err
	}
	cmd.Stderr = progress
	if batch.Config.Isolated() {
		release, err := isolate.Contain(cmd, isolate.Options{Publish: batch.Config.Keep})
		if err != nil {
			return err
		}
		defer release()
	}
	if _, err := reexec.Start(cmd, batch); err != nil {
		return err
	}
	defer context.AfterFunc(interrupted, func() { _ = cmd.Process.Signal(os.Interrupt) })()
	if err = cmd.Wait(); err != nil {
		// What the child started must not go on creating things behind the sweep.
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	return err
}

// sweepAfter finishes what the child left. After a lab, only a child that died leaves anything to settle:
// one that lived has swept, and what it could not remove is a failure to report.
func sweepAfter(ctx context.Context, batch schedule.Batch, job schedule.Job, died bool, progress io.Writer) error {
	switch lab := batch.Config.Target == config.TargetLab; {
	case lab && (died || batch.Config.Keep):
		return batch.Ledger(job).Forget()
	case lab || batch.Config.Keep:
		return nil
	}
	return sweep.Run(CleanupPace(ctx, batch.Config, progress), batch.Config.Sweep(), batch.Ledger(job))
}

// CleanupPace makes a sweep's waits speak on progress.
func CleanupPace(ctx context.Context, cfg config.Config, progress io.Writer) context.Context {
	return wait.WithPace(ctx, wait.Pace{
		Interval: cfg.Timeouts.Poll,
		Log:      func(line string) { fmt.Fprintln(progress, "[cleanup]", report.Printable(line)) },
	})
}
