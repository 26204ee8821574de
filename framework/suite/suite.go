// Package suite is the Ginkgo suite of whichever bugs a test binary imports.
package suite

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/onsi/ginkgo/v2"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/internal/launch"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/internal/supervisor"
	"github.com/ocp-repro/ocp-repro/internal/self"
)

// plan has no builds under a bare go test.
var plan engine.Plan

// Main is a test binary's TestMain.
func Main(m interface{ Run() int }) {
	launch.Dispatch()
	flags := config.Bind(flag.CommandLine)
	flag.Parse()
	if underGinkgo() || given(func(name string) bool { return strings.HasPrefix(name, "debug-") }) {
		var err error
		plan, err = planFromFlags(flags)
		exitOnBadInput(err)
	} else if ginkgoCommand() != nil {
		// It would skip every spec, and say that the suite has passed.
		exitOnBadInput(errors.New(`ginkgo passed no flags: import _ "github.com/onsi/ginkgo/v2" in a test file`))
	}
	os.Exit(m.Run())
}

// T is the part of testing.T that the suite uses.
type T interface {
	Fail()
	Skip(...any)
}

// Run runs the reproducers under the ginkgo command. Under a bare go test it skips, and provisions nothing.
// The engine runs each job, as it does for repro run, and Ginkgo's specs give the results.
func Run(t T) {
	if plan.Builds == nil {
		t.Skip("the reproducers build clusters: run them with go tool ginkgo -focus NAME")
	}
	exitOnBadInput(run(t))
}

func run(t T) error {
	if ran, err := ranElsewhere(); err != nil {
		return fmt.Errorf("noting that the suite runs: %w", err)
	} else if ran {
		runNothing(t)
		return nil
	}
	ctx, stop := supervisor.Interruptible(context.Background())
	defer stop()
	e := engine.New(os.Stderr)
	defer e.Close()
	jobs, err := e.Prepare(ctx, plan)
	if err != nil {
		return err
	}
	batch := jobs.Batches()[0]
	if plan.Config.DryRun {
		return batch.DryRun(os.Stdout)
	}
	if plan.Config.DebugSpec { // Ginkgo runs specs once a process, and this time they are the job's own.
		reports, err := jobs.All(ctx)
		if reports == nil {
			return err
		} else if reports[0].Summarize(os.Stdout) != report.ExitOK {
			t.Fail()
		}
		return nil
	}
	suiteConfig, _ := ginkgo.GinkgoConfiguration()
	if suiteConfig.DryRun {
		runSpecs(t, batch, nil, nil)
		return nil
	}
	ctx, interrupt := context.WithCancelCause(ctx)
	defer interrupt(nil)
	go interruptIfOrphaned(ctx, interrupt)
	// The first of Ginkgo's processes starts before the others' specs, and outlives them.
	first := suiteConfig.ParallelProcess == 1
	if plan.Config.LearnCredentials(); first {
		if err := jobs.Begin(); err != nil {
			return err
		}
	}
	// Not the file itself: Ginkgo waits for whoever holds the output that it intercepts.
	jobs.Start(ctx, struct{ io.Writer }{os.Stderr})
	var launching sync.WaitGroup
	if plan.Config.Procs > 1 && suiteConfig.ParallelTotal == 1 {
		launching.Go(jobs.LaunchAll)
	}
	if !runSpecs(t, batch, jobs, interrupt) && suiteConfig.FailFast {
		interrupt(errors.New("-fail-fast"))
	}
	launching.Wait()
	if jobs.Wait(); first && jobs.Finish()[0].Summarize(os.Stdout) != report.ExitOK {
		t.Fail()
	}
	return nil
}

// interruptIfOrphaned ends a run whose ginkgo command has died, as it does of any signal but two.
func interruptIfOrphaned(ctx context.Context, interrupt context.CancelCauseFunc) {
	for parent := os.Getppid(); os.Getppid() == parent; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Second):
		}
	}
	interrupt(errors.New("the ginkgo command has ended"))
}

func exitOnBadInput(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, self.Name+":", err)
		os.Exit(report.ExitUsage)
	}
}
