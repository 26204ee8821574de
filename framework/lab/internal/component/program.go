package component

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/lab/internal/process"
	"github.com/ocp-repro/ocp-repro/framework/labinfo"
	"github.com/ocp-repro/ocp-repro/framework/wait"
	"github.com/ocp-repro/ocp-repro/internal/isolate"
)

// runProgram runs a real build until ctx ends. It is an error for it to exit, to panic, or not to become ready.
func (s *Set) runProgram(ctx context.Context, build config.Build, call Invocation) error {
	if call.Prepare != nil {
		if err := call.Prepare(ctx); err != nil {
			return fmt.Errorf("preparing the cluster for %s: %w", call.Name, err)
		}
	}
	log, err := os.CreateTemp(call.Cluster.Dir, call.Name+"-*.log")
	if err != nil {
		return err
	}
	defer log.Close()
	name := filepath.Join(filepath.Base(call.Cluster.Dir), filepath.Base(log.Name()))
	if err := call.Board.Add(ctx, labinfo.Info{Logs: []string{name}}); err != nil {
		return err
	}
	program := process.Program{
		Name: "the real " + call.Name, Path: build.Path, Args: call.Args, Log: log.Name(),
		Env: append([]string{"KUBECONFIG=" + call.Cluster.Kubeconfig, "AWS_EC2_METADATA_DISABLED=true"}, call.Env...),
	}
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error {
		if !call.FixedPorts {
			return crashOf(call.Name, program.Run(running))
		}
		return crashOf(call.Name, runApart(running, program, call.Cluster.Config.Host))
	})
	group.Go(func() error { return crashOf(call.Name, program.WatchForPanic(running)) })
	group.Go(func() error {
		if err := wait.For(running, program.Name+" to become ready", s.StartTimeout, call.Ready); err != nil && running.Err() == nil {
			return fmt.Errorf("%w; its log ends:\n%s", err, program.Tail())
		}
		return nil
	})
	if err := group.Wait(); !errors.Is(ctx.Err(), context.Canceled) {
		return err
	}
	return nil
}

// crash is a real program's ending or panicking.
type crash struct {
	error
	component string
}

func crashOf(component string, err error) error {
	if err == nil || errors.Is(err, isolate.ErrForbidden) {
		return err
	}
	return crash{err, component}
}

// runApart gives a program a network of its own, in which only its API server answers.
func runApart(ctx context.Context, program process.Program, server string) error {
	address, err := url.Parse(server)
	if err != nil {
		return err
	}
	port, err := strconv.Atoi(address.Port())
	if err != nil {
		return err
	}
	return isolate.Apart([]int{port}, func() error { return program.Run(ctx) })
}
