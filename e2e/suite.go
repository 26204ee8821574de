package e2e

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/lab"
	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/spec"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/supervisor"
)

// plan has no jobs under a bare go test.
var plan spec.Plan

// Main is a test binary's TestMain.
func Main(m interface{ Run() int }) {
	Dispatch()
	flags := config.Bind(flag.CommandLine)
	flag.Parse()
	var err error
	switch {
	case containedRole.Is():
		plan, err = supervisor.ReceivePlan()
	case underGinkgo():
		if plan, err = planFromFlags(flags); err == nil && plan.Config.Isolated() && !plan.Config.DryRun && runsSpecsHere() {
			status, err := runContained(plan)
			exitOnBadInput(err)
			os.Exit(status)
		}
	}
	exitOnBadInput(err)
	os.Exit(m.Run())
}

func underGinkgo() (found bool) {
	flag.Visit(func(f *flag.Flag) { found = found || strings.HasPrefix(f.Name, "ginkgo.") })
	return found
}

// runsSpecsHere is false where the supervisor runs them, which contains each job by itself.
func runsSpecsHere() bool {
	suiteConfig, _ := ginkgo.GinkgoConfiguration()
	return plan.Config.Procs == 1 || suiteConfig.ParallelTotal > 1 || suiteConfig.DryRun
}

// T is the part of testing.T that the suite uses.
type T interface {
	Fail()
	Skip(...any)
}

// Run runs the reproducers under the ginkgo command. Under a bare go test it skips, and provisions nothing.
func Run(t T) {
	if plan.Jobs == nil {
		t.Skip("the reproducers build clusters: run them with go tool ginkgo -focus NAME")
	}
	suiteConfig, _ := ginkgo.GinkgoConfiguration()
	if plan.Config.DryRun {
		exitOnBadInput(plan.DryRun(os.Stdout))
		return
	}
	if !suiteConfig.DryRun {
		exitOnBadInput(plan.Begin())
	}
	if runsSpecsHere() {
		spec.Suite{Plan: plan, StartLab: lab.Start, Progress: os.Stderr}.Run(t)
	} else {
		ctx, stop := supervisor.Interruptible(context.Background())
		defer stop()
		supervisor.Run(ctx, plan, os.Stderr)
	}
	// The first of Ginkgo's processes outlives the others.
	if !suiteConfig.DryRun && suiteConfig.ParallelProcess == 1 && plan.Finish(os.Stdout) != report.ExitOK {
		t.Fail()
	}
}

func exitOnBadInput(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "repro:", err)
		os.Exit(report.ExitUsage)
	}
}

func planFromFlags(flags *config.Flags) (spec.Plan, error) {
	cfg, err := flags.Load()
	if err != nil {
		return spec.Plan{}, err
	}
	suiteConfig, _ := ginkgo.GinkgoConfiguration()
	if suiteConfig.LabelFilter != "" || suiteConfig.FocusFiles != nil || suiteConfig.SkipFiles != nil {
		return spec.Plan{}, fmt.Errorf("choose cases with -focus and -skip, and releases with -- --release")
	}
	cfg.Expect = cmp.Or(cfg.Expect, string(verdict.ExpectFixed))
	if suiteConfig.ParallelTotal > 1 && cfg.Target == config.TargetLive {
		return spec.Plan{}, errors.New("on a live hub, run clusters side by side with -- --procs N, which keeps to maxClusters")
	}
	if suiteConfig.ParallelTotal > 1 && cfg.Keep {
		return spec.Plan{}, errors.New("--keep needs one process, or Ginkgo would hide how to reach the lab: leave out -procs and -p")
	}
	if suiteConfig.ParallelTotal > 1 {
		// Each of Ginkgo's processes must arrive at the same id.
		cfg.RunID = cmp.Or(cfg.RunID, fmt.Sprintf("ginkgo-%d-%d", suiteConfig.RandomSeed, os.Getppid()))
	}
	focus, err := regexp.Compile(strings.Join(suiteConfig.FocusStrings, "|"))
	if err != nil {
		return spec.Plan{}, fmt.Errorf("-focus: %w", err)
	}
	skip, err := regexp.Compile(cmp.Or(strings.Join(suiteConfig.SkipStrings, "|"), "^$"))
	if err != nil {
		return spec.Plan{}, fmt.Errorf("-skip: %w", err)
	}
	return Prepare(context.Background(), cfg, func(name string) bool { return focus.MatchString(name) && !skip.MatchString(name) }, os.Stderr)
}
