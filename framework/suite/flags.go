package suite

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/onsi/ginkgo/v2"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func planFromFlags(flags *config.Flags) (engine.Plan, error) {
	cfg, err := flags.LoadRun()
	if err != nil {
		return engine.Plan{}, err
	}
	suiteConfig, _ := ginkgo.GinkgoConfiguration()
	if suiteConfig.FocusFiles != nil || suiteConfig.SkipFiles != nil {
		return engine.Plan{},
			fmt.Errorf("choose cases with -focus, -skip and -label-filter, and releases with -- --release")
	}
	cfg.LabelFilter = cmp.Or(suiteConfig.LabelFilter, cfg.LabelFilter)
	cfg.Expect = cmp.Or(cfg.Expect, string(verdict.ExpectFixed))
	if suiteConfig.ParallelTotal > 1 && cfg.Target == config.TargetLive {
		return engine.Plan{},
			errors.New("on a live hub, run clusters side by side with -- --procs N, which keeps to maxClusters")
	}
	if suiteConfig.ParallelTotal > 1 && (cfg.Keep || cfg.Debugs()) {
		return engine.Plan{}, errors.New("--keep and a debugger need one process, or Ginkgo would hide how to reach " +
			"the lab: leave out -procs and -p")
	}
	if suiteConfig.ParallelTotal > 1 {
		// Each of Ginkgo's processes must arrive at the same id.
		cfg.RunID = cmp.Or(cfg.RunID, fmt.Sprintf("ginkgo-%d-%d", suiteConfig.RandomSeed, os.Getppid()))
	}
	if limit := cfg.Timeouts.Run; timeoutIsChosen() && !cfg.Debugs() &&
		(limit == 0 || suiteConfig.Timeout < limit) {
		cfg.Timeouts.Run = max(suiteConfig.Timeout.Round(time.Second), time.Second)
	}
	focus, err := catalogue.ParseFocus(strings.Join(suiteConfig.FocusStrings, "|"))
	if err != nil {
		return engine.Plan{}, fmt.Errorf("-focus: %w", err)
	}
	skip, err := catalogue.ParseFocus(cmp.Or(strings.Join(suiteConfig.SkipStrings, "|"), "^$"))
	if err != nil {
		return engine.Plan{}, fmt.Errorf("-skip: %w", err)
	}
	chosen := func(record bug.Record, name string) bool { return focus(record, name) && !skip(record, name) }
	return engine.Plan{Config: cfg, Builds: []engine.Build{{Cases: chosen}}, UnderGinkgo: !cfg.DebugSpec}, nil
}

func given(match func(name string) bool) (found bool) {
	flag.Visit(func(f *flag.Flag) { found = found || match(f.Name) })
	return found
}

func underGinkgo() bool {
	return given(func(name string) bool { return strings.HasPrefix(name, "ginkgo.") })
}

// timeoutIsChosen tells a user's -timeout from Ginkgo's default of an hour, in which no real cluster is installed and
// judged. The ginkgo command passes on either as what is left of it, so only its own arguments show which.
func timeoutIsChosen() bool {
	if !given(func(name string) bool { return name == "ginkgo.timeout" }) {
		return false
	}
	args := ginkgoCommand()
	return args == nil || slices.ContainsFunc(args, regexp.MustCompile(`^--?timeout(=|$)`).MatchString)
}

// ginkgoCommand returns the arguments of the parent process, or nil if that is not known to be ginkgo.
func ginkgoCommand() []string {
	command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", os.Getppid()))
	if args := strings.Split(string(command), "\x00"); filepath.Base(args[0]) == "ginkgo" {
		return args
	}
	return nil
}
