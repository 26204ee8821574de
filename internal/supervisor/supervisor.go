// Package supervisor runs each job of a plan in a child process, because Ginkgo runs specs once a process
// and takes a second signal as an order to skip its cleanup.
package supervisor

import (
	"cmp"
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

// Run runs the jobs, some at a time. When ctx ends or the run's time is up, each running child gets one signal,
// and no new child starts. The caller holds off signals with Interruptible until it has written the reports.
func Run(ctx context.Context, plan spec.Plan, progress io.Writer) {
	if limit := plan.Config.Timeouts.Run; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("the run timed out after %s", limit))
		defer cancel()
	}
	defer context.AfterFunc(ctx, func() {
		fmt.Fprintf(progress, "Interrupted (%v): collecting evidence and cleaning up.\n", context.Cause(ctx))
	})()
	if plan.Config.Target == config.TargetLive {
		fmt.Fprintf(progress, "If this run is killed, clean up with: repro cleanup --config FILE --run-id %s\n", plan.Config.RunID)
	}
	space := newRoom(plan.Config.Procs, plan.Config.MaxClusters)
	var children sync.WaitGroup
	for _, job := range plan.Jobs {
		needs := plan.Needs(job)
		if !space.enter(needs) {
			complain(progress, job, plan.Abandon(job, "what earlier jobs could not remove still holds the hosts, or counts against maxClusters"))
			continue
		}
		children.Go(func() {
			complain(progress, job, runJob(ctx, plan, job, progress))
			if left, err := plan.Ledger(job).Pending(); err != nil || len(left) > 0 {
				needs = spec.Needs{}
			}
			space.leave(needs)
		})
	}
	children.Wait()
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
	childErr := runChild(ctx, spec.Plan{Config: plan.Config, Jobs: []spec.Job{job}}, progress)
	if childErr != nil {
		childErr = fmt.Errorf("its process: %w", childErr)
	}
	if cause := cmp.Or(context.Cause(ctx), childErr); cause != nil {
		errs = append(errs, childErr, plan.Abandon(job, cause.Error()))
	}
	errs = append(errs, report.Publish(plan.Config.Artifacts), sweepAfter(context.WithoutCancel(ctx), plan, job, childErr != nil, progress))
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
	return sweep.Run(CleanupPace(ctx, plan.Config, progress), plan.Config, plan.Ledger(job))
}

// CleanupPace makes a sweep's waits speak on progress.
func CleanupPace(ctx context.Context, cfg config.Config, progress io.Writer) context.Context {
	return wait.WithPace(ctx, wait.Pace{Interval: cfg.Timeouts.Poll, Log: func(line string) { fmt.Fprintln(progress, "[cleanup]", report.Printable(line)) }})
}
