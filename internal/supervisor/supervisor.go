// Package supervisor runs each job of a plan in a child process, because Ginkgo runs specs once a process
// and takes a second signal as an order to skip its cleanup.
package supervisor

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/sweep"
	"github.com/ocp-repro/ocp-repro/framework/wait"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
	"github.com/ocp-repro/ocp-repro/internal/reexec"
)

// JobRole is the name under which a child runs.
const JobRole reexec.Role = "repro-job"

// Run runs the jobs, some at a time. However many signals come, each running child gets one, and no new child starts.
func Run(ctx context.Context, plan spec.Plan, progress io.Writer) {
	interrupted, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	defer context.AfterFunc(interrupted, func() { fmt.Fprintln(progress, "Interrupted: collecting evidence and cleaning up.") })()
	var children errgroup.Group
	children.SetLimit(plan.Config.Procs)
	for _, job := range plan.Jobs {
		children.Go(func() error {
			if interrupted.Err() != nil {
				return nil
			}
			childErr := runChild(interrupted, spec.Plan{Config: plan.Config, Jobs: []spec.Job{job}}, progress)
			if childErr != nil {
				fmt.Fprintf(progress, "ERROR: the process for %s on %s: %v\n", job.Bug, job.Release.Version, childErr)
			}
			if err := sweepAfter(context.WithoutCancel(ctx), plan, job, childErr != nil, progress); err != nil {
				fmt.Fprintf(progress, "ERROR: cleaning up after %s on %s: %v\n", job.Bug, job.Release.Version, err)
			}
			return nil
		})
	}
	_ = children.Wait()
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
	pace := wait.Pace{Interval: plan.Config.Timeouts.Poll, Log: func(line string) { fmt.Fprintln(progress, "[cleanup]", line) }}
	return sweep.Run(wait.WithPace(ctx, pace), plan.Config, plan.Ledger(job))
}
