// Package supervisor runs each job of a plan in a child process, because Ginkgo runs specs once a process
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

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/sweep"
	"github.com/ocp-repro/ocp-repro/framework/wait"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
)

// JobRole is the name under which a child runs.
const JobRole reexec.Role = "repro-job"

// Supervisor starts a plan's jobs on request. When its context ends or the run's time is up, each running child gets
// one signal, and no new child starts. Its owner holds off signals with Interruptible until the reports are written.
type Supervisor struct {
	ctx      context.Context
	plan     spec.Plan
	progress io.Writer
	space    *room
	children sync.WaitGroup
	jobs     map[string]*launch
	// atEnd is called in order once the last job has ended.
	atEnd []func()
}

type launch struct {
	once  sync.Once
	ended chan struct{}
}

// Run runs every job, some at a time.
func Run(ctx context.Context, plan spec.Plan, progress io.Writer) {
	s := Start(ctx, plan, progress)
	s.LaunchAll()
	s.Wait()
}

// Start starts the run's clock, and no job yet.
func Start(ctx context.Context, plan spec.Plan, progress io.Writer) *Supervisor {
	cfg := plan.Config
	s := &Supervisor{
		ctx:      ctx,
		plan:     plan,
		progress: progress,
		space:    newRoom(cfg.Procs, cfg.MaxClusters),
		jobs:     map[string]*launch{},
	}
	for _, job := range plan.Jobs {
		s.jobs[job.Name] = &launch{ended: make(chan struct{})}
	}
	cancel := func() {}
	if limit := cfg.Timeouts.Run; limit > 0 {
		s.ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("the run timed out after %s", limit))
	}
	quiet := context.AfterFunc(s.ctx, func() {
		fmt.Fprintf(progress, "Interrupted (%v): collecting evidence and cleaning up.\n", context.Cause(s.ctx))
	})
	s.atEnd = []func(){func() { quiet() }, cancel}
	if cfg.Target == config.TargetLive {
		fmt.Fprintf(progress, "If this run is killed, clean up with: repro cleanup --config FILE --run-id %s\n",
			cfg.RunID)
		s.atEnd = append(s.atEnd, beat(plan))
	}
	return s
}

// LaunchAll returns once every job has started.
func (s *Supervisor) LaunchAll() {
	for _, job := range s.plan.Jobs {
		s.Launch(job)
	}
}

// Launch waits for room and starts a job, unless it has started. The channel closes once it has ended and is swept.
func (s *Supervisor) Launch(job spec.Job) <-chan struct{} {
	l := s.jobs[job.Name]
	l.once.Do(func() {
		if job.Lacks != "" { // Its cases were listed as skipped.
			close(l.ended)
			return
		}
		needs := s.plan.Needs(job)
		if !s.space.enter(needs) {
			const cause = "what earlier jobs could not remove still holds the hosts, or counts against maxClusters"
			complain(s.progress, job, s.plan.Abandon(job, cause))
			close(l.ended)
			return
		}
		s.children.Go(func() {
			defer close(l.ended)
			complain(s.progress, job, runJob(s.ctx, s.plan, job, s.progress))
			if left, err := s.plan.Ledger(job).Pending(); err != nil || len(left) > 0 {
				needs = spec.Needs{}
			}
			s.space.leave(needs)
		})
	})
	return l.ended
}

// Wait returns once the jobs that were launched have ended.
func (s *Supervisor) Wait() {
	s.children.Wait()
	for _, end := range s.atEnd {
		end()
	}
}

func complain(progress io.Writer, job spec.Job, err error) {
	if err != nil {
		fmt.Fprintf(progress, "ERROR: %s on %s: %s\n", job.Bug, job.Release.Version, report.Printable(err.Error()))
	}
}

func runJob(ctx context.Context, plan spec.Plan, job spec.Job, progress io.Writer) error {
	if ctx.Err() != nil {
		return plan.Abandon(job, context.Cause(ctx).Error())
	}
	var errs []error
	childErr := runChild(ctx, spec.Plan{Config: plan.Config, Jobs: []spec.Job{job}, UnderGinkgo: plan.UnderGinkgo},
		progress)
	if childErr != nil {
		childErr = fmt.Errorf("its process: %w", childErr)
	}
	cause := context.Cause(ctx)
	if cause == nil {
		cause = childErr
	}
	if cause != nil {
		errs = append(errs, childErr, plan.Abandon(job, cause.Error()))
	}
	errs = append(errs, report.Publish(plan.Config.Artifacts),
		sweepAfter(context.WithoutCancel(ctx), plan, job, childErr != nil, progress))
	return errors.Join(errs...)
}

func runChild(interrupted context.Context, plan spec.Plan, progress io.Writer) error {
	cmd, err := JobRole.Command()
	if err != nil {
		return err
	}
	cmd.Stderr = progress
	if plan.Config.Isolated() {
		release, err := isolate.Contain(cmd, isolate.Options{Publish: plan.Config.Keep})
		if err != nil {
			return err
		}
		defer release()
	}
	if _, err := reexec.Start(cmd, plan); err != nil {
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
func sweepAfter(ctx context.Context, plan spec.Plan, job spec.Job, died bool, progress io.Writer) error {
	switch lab := plan.Config.Target == config.TargetLab; {
	case lab && (died || plan.Config.Keep):
		return plan.Ledger(job).Forget()
	case lab || plan.Config.Keep:
		return nil
	}
	return sweep.Run(CleanupPace(ctx, plan.Config, progress), plan.Config.Sweep(), plan.Ledger(job))
}

// CleanupPace makes a sweep's waits speak on progress.
func CleanupPace(ctx context.Context, cfg config.Config, progress io.Writer) context.Context {
	return wait.WithPace(ctx, wait.Pace{
		Interval: cfg.Timeouts.Poll,
		Log:      func(line string) { fmt.Fprintln(progress, "[cleanup]", report.Printable(line)) },
	})
}
