package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// impatient are limits that a stop of a second would run into.
var impatient = []string{"--timers-probe", "20ms", "--timeouts-rollout", "500ms", "--timeouts-case", "500ms",
	"--timeouts-run", "500ms", "--lab-component-start", "500ms"}

// breakpoint stops a process for longer than those, once the run's judge is watching.
func breakpoint(t *testing.T, run *process, pid int) {
	run.awaitOutput(t, "observe: its status is blue")
	must(t, syscall.Kill(pid, syscall.SIGSTOP))
	NewWithT(t).Consistently(run.ended, 2*time.Second).ShouldNot(BeClosed())
	must(t, syscall.Kill(pid, syscall.SIGCONT))
}

func verifiesNothing(t *testing.T, run *process) {
	watched := run.verdicts(t, verdict.NotReproduced)[0].Watched
	NewWithT(t).Expect(watched).To(And(HaveField("Quick", true),
		HaveField("Compressed", ContainElement(ContainSubstring("a debugger may have stopped")))))
}

func TestASpecCanBeStoppedInTheProcessThatTheUserStarted(t *testing.T) {
	t.Parallel()
	e := example(t)
	run := e.start(
		t,
		append([]string{"run", "--focus", "stale", "--component", e.fixed, "--debug-spec"}, impatient...)...)
	run.awaitOutput(t, "report: provision")
	children := succeeds(t, e.dir, "sh", "-c", fmt.Sprintf(
		`for pid in $(cat /proc/%d/task/*/children); do cat /proc/$pid/cmdline; done`, run.cmd.Process.Pid))
	NewWithT(t).Expect(children).To(And(ContainSubstring("repro-lab"), Not(ContainSubstring("repro-job"))))
	breakpoint(t, run, run.cmd.Process.Pid)
	verifiesNothing(t, run)

	e.start(t, "run", "--focus", "stale|hot-loop", "--component", e.fixed, "--debug-spec").
		exits(t, report.ExitUsage, "a debugger follows one job, and 2 could run")
	e.start(t, "verify", "stale-colour", "--before", e.faulty, "--after", e.fixed, "--debug-spec").
		exits(t, report.ExitUsage, "verifies nothing")
}

var howToStart = regexp.MustCompile(`Working folder: (.*)\n\s+Environment: (.*)\n\s+Arguments: (.*)\n`)

func TestTheUserCanStartTheComponentAndStopIt(t *testing.T) {
	t.Parallel()
	e := example(t)
	held := []string{"run", "--focus", "stale", "--debug-component", "widget-operator"}
	e.start(t, held...).exits(t, report.ExitUsage, "add --source widget-operator=DIR")

	run := e.start(t, append(append(held, impatient...), "--source", "widget-operator="+e.dir)...)
	var how []string
	eventually(t, "how to start it", func(context.Context) error {
		if how = howToStart.FindStringSubmatch(run.output()); how == nil {
			return errors.New(run.output())
		}
		return nil
	})
	operator := exec.CommandContext(t.Context(), "sh", "-c", fmt.Sprintf("cd %s && exec env %s %s %s", how[1], how[2],
		strings.TrimPrefix(e.fixed, "widget-operator="), how[3]))
	must(t, operator.Start())
	t.Cleanup(func() { _ = operator.Wait() })
	breakpoint(t, run, operator.Process.Pid)
	verifiesNothing(t, run)
}
