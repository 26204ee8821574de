package e2e

import (
	"cmp"
	"context"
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

var flags *config.Flags

// Main is a test binary's TestMain.
func Main(m interface{ Run() int }) {
	Dispatch()
	flags = config.Bind(flag.CommandLine)
	os.Exit(m.Run())
}

// T is the part of testing.T that the suite uses.
type T interface {
	Fail()
	Skip(...any)
}

// Run runs the reproducers under the ginkgo command. Under a bare go test it skips, and provisions nothing.
func Run(t T) {
	var underGinkgo bool
	flag.Visit(func(f *flag.Flag) { underGinkgo = underGinkgo || strings.HasPrefix(f.Name, "ginkgo.") })
	if !underGinkgo {
		t.Skip("the reproducers build clusters: run them with go tool ginkgo -focus NAME")
	}
	suiteConfig, _ := ginkgo.GinkgoConfiguration()
	plan, err := planFromFlags()
	exitOnBadInput(err)
	if plan.Config.DryRun {
		exitOnBadInput(plan.DryRun(os.Stdout))
		return
	}
	if !suiteConfig.DryRun {
		exitOnBadInput(plan.Begin())
	}
	if plan.Config.Procs > 1 && suiteConfig.ParallelTotal == 1 && !suiteConfig.DryRun {
		supervisor.Run(context.Background(), plan, os.Stderr)
	} else {
		spec.Suite{Plan: plan, StartLab: lab.Start, Progress: os.Stderr}.Run(t)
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

func planFromFlags() (spec.Plan, error) {
	cfg, err := flags.Load()
	if err != nil {
		return spec.Plan{}, err
	}
	suiteConfig, _ := ginkgo.GinkgoConfiguration()
	if suiteConfig.LabelFilter != "" || suiteConfig.FocusFiles != nil || suiteConfig.SkipFiles != nil {
		return spec.Plan{}, fmt.Errorf("choose cases with -focus and -skip, and releases with -- --release")
	}
	cfg.Expect = cmp.Or(cfg.Expect, string(verdict.ExpectFixed))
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
	return spec.NewPlan(cfg, func(name string) bool { return focus.MatchString(name) && !skip.MatchString(name) })
}
