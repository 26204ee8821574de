package launcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/process"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab/internal/proxy"
	"github.com/ocp-repro/ocp-repro/framework/internal/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/wait"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
)

// runReal runs a build until ctx ends. It is an error for it to exit, to panic, or not to become ready.
func (s *Launcher) runReal(ctx context.Context, build config.Build, call Invocation) error {
	call.Info.Add(realInfo(build))
	if err := build.CheckUnchanged(); err != nil && build.Name != s.Held {
		return err
	}
	if call.Link == nil {
		// The guest's job is not known here, but every job's name begins alike.
		link, err := Connect(call.Cluster, nil, component.ProbePrefix+"repro-")
		if err != nil {
			return fmt.Errorf("the proxy for %s: %w", build.Name, err)
		}
		defer link.Close()
		call.Link = link
	}
	err := s.prepare(ctx, &call)
	if err != nil {
		err = fmt.Errorf("preparing the cluster for %s: %w", build.Name, err)
	}
	for again := err == nil; again; {
		err = s.runProgram(ctx, build, call)
		again = err != nil && call.Component.Mend != nil && call.Component.Mend(ctx, call.Site, err)
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return nil
	}
	return err
}

func (s *Launcher) runProgram(ctx context.Context, build config.Build, call Invocation) error {
	c := call.Component
	group, running := errgroup.WithContext(ctx)
	call.Site.Started = time.Now()
	command, err := c.Command(running, call.Site)
	for name, content := range labels.Merge(command.Files, call.Settings.Files) {
		err = errors.Join(err, os.WriteFile(filepath.Join(call.Site.Dir, name), []byte(content), 0o600))
	}
	if err != nil {
		return fmt.Errorf("the command of %s: %w", c.Name, err)
	}
	log, err := os.CreateTemp(call.Cluster.Dir, c.Name+"-*.log")
	if err != nil {
		return err
	}
	_ = log.Close() // It only had to get a name of its own.
	started := Program{Component: c.Name, Log: log.Name(), Recorder: call.Link.Recorder}
	ports := append([]int{call.Link.Port}, command.Ports...)
	if call.Spoke != nil {
		ports = append(ports, cmp.Or(call.Link.SpokePort, call.Spoke.Port))
	}
	call.Info.Add(labinfo.Info{Assumed: command.Assumed, Compressed: command.Compressed}, started)
	program := &process.Program{
		Name: "the real " + c.Name, Path: build.Path, Dir: call.Site.Dir, Log: log.Name(), EndOnPanic: true,
		Printed: call.Link.Printed,
		Args:    slices.Concat(command.Args, call.Settings.Args),
		Env: slices.Concat([]string{"KUBECONFIG=" + call.Site.Kubeconfig, "AWS_EC2_METADATA_DISABLED=true"},
			command.Env, call.Settings.Env),
	}
	for variable, port := range call.Servers {
		ports, program.Env = append(ports, port), append(program.Env, fmt.Sprint(variable, "=http://127.0.0.1:", port))
	}
	awaitReady := func(then func()) {
		group.Go(func() error {
			err := wait.For(running, program.Name+" to become ready", s.StartTimeout, s.readiness(call))
			if err != nil && running.Err() == nil {
				return fmt.Errorf("%w; its log ends:\n%s", err, program.Tail())
			} else if err == nil {
				then()
			}
			return nil
		})
	}
	run := func() error {
		if call.Metrics != "" {
			stop, err := isolate.Expose(call.Site.MetricsPort, call.Metrics)
			if err != nil {
				return err
			}
			defer stop()
		}
		if c.Name == s.Held {
			return hold(running, program)
		}
		return runUntilEnd(running, call, program, awaitReady)
	}
	if c.MarkWorkloads {
		call.Info.Add(labinfo.Info{Assumed: []string{"the lab calls its workloads ready, and runs none"}})
		group.Go(func() error { return markWorkloads(running, call.Cluster, call.Site.Namespace) })
	}
	group.Go(func() error {
		if !c.FixedPorts {
			return run()
		}
		// In a network of its own, only its API servers and the spec's servers answer.
		return isolate.Apart(ports, run)
	})
	group.Go(func() error {
		select {
		case <-call.Link.Full():
			return fmt.Errorf("%s was stopped, as it had made %d requests", program.Name, proxy.MostRequests)
		case <-running.Done():
			return nil
		}
	})
	awaitReady(func() {
		if call.Ready != nil {
			call.Ready(command)
		}
	})
	return group.Wait()
}

// readiness waits for the program's webhooks, which a probe's object may have to pass, and then for the program.
func (s *Launcher) readiness(call Invocation) func(context.Context) error {
	var answered func(context.Context) error
	return func(ctx context.Context) error {
		// The user's last process may still be there to answer the probe.
		if call.Component.Name == s.Held && !call.Link.HasSeen(call.token) {
			return errors.New("nothing has used its kubeconfig")
		}
		if s.sources[call.Component.Name].Webhooks != nil {
			webhooks, err := net.Dial("tcp", webhookAddress(call.Site))
			if err != nil {
				return errors.New("it does not serve its webhooks")
			}
			_ = webhooks.Close()
		}
		if call.Component.Ready != nil {
			return call.Component.Ready(ctx, call.Site)
		}
		if answered == nil {
			asked, err := call.Component.Probe(ctx, call.Site)
			if err != nil {
				return err
			}
			answered = asked
		}
		return answered(ctx)
	}
}

// crash is a real program's ending or panicking by itself.
type crash struct {
	error
	component string
}

// crashOf takes SIGKILL for the work of someone else, such as a kernel that is out of memory.
func crashOf(component string, err error) error {
	exit, exited := errors.AsType[*exec.ExitError](err)
	// A wrapper script passes it on as 137.
	killed := exited && (exit.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL || exit.ExitCode() == 137)
	if err == nil || killed {
		return err
	}
	return crash{err, component}
}
