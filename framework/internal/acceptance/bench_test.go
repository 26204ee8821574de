package acceptance_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

// BenchmarkBranches runs one bug on six branches whose builds are cached: of the example, and of the user's checkout.
func BenchmarkBranches(b *testing.B) {
	b.Run("old-colour", func(b *testing.B) {
		e := example(b)
		measureWarm(b, func() *process {
			return e.onRepo(b, e.upstream.clone, "run", "--focus", "old-colour", "--branches",
				"4.18,4.19,4.20,4.21,unrecorded,main")
		})
	})
	if repo, bug := os.Getenv("REPRO_TEST_REPO"), os.Getenv("REPRO_TEST_BUG"); repo != "" {
		b.Run(bug, func(b *testing.B) {
			measureWarm(b, func() *process {
				return command(b.TempDir(), "run", "--repo", repo, "--focus", bug, "--branches", "all", "--quick=false")
			})
		})
	}
}

// BenchmarkVerify verifies a fix whose builds are cached: of the example, and of the user's checkout.
func BenchmarkVerify(b *testing.B) {
	b.Run("old-colour", func(b *testing.B) {
		e := example(b)
		measureWarm(b, func() *process { return e.onRepo(b, e.upstream.clone, "verify", "old-colour") })
	})
	if repo, bug := os.Getenv("REPRO_TEST_REPO"), os.Getenv("REPRO_TEST_BUG"); repo != "" {
		b.Run(bug, func(b *testing.B) {
			measureWarm(b, func() *process { return command(b.TempDir(), "verify", bug, "--repo", repo, "--revert") })
		})
	}
}

// measureWarm runs a command once beforehand, which fills the cache.
func measureWarm(b *testing.B, command func() *process) {
	command().start(b).wait()
	measure(b, func() *process { return command().start(b) })
}

func measure(b *testing.B, start func() *process) {
	var peak int
	var cpu time.Duration
	for b.Loop() {
		run := start()
		for running := true; running; {
			select {
			case <-run.ended:
				running = false
			case <-time.After(500 * time.Millisecond):
				peak = max(peak, treeKiB(strconv.Itoa(run.cmd.Process.Pid)))
			}
		}
		state := run.cmd.ProcessState
		if cpu += state.UserTime() + state.SystemTime(); state.ExitCode() > report.ExitUnexpected {
			b.Fatal(run.output())
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/op")
	b.ReportMetric(cpu.Seconds()/float64(b.N), "cpu-s/op")
	b.ReportMetric(float64(peak)/1024, "peak-MiB")
}

var proportionalSize = regexp.MustCompile(`(?m)^Pss:\s+(\d+) kB`)

// treeKiB is the memory of a process and all below it, with shared pages counted once. One that ends meanwhile counts
// for nothing.
func treeKiB(pid string) (total int) {
	rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%s/smaps_rollup", pid))
	if match := proportionalSize.FindSubmatch(rollup); match != nil {
		total, _ = strconv.Atoi(string(match[1]))
	}
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%s/task/*/children", pid))
	for _, thread := range threads {
		children, _ := os.ReadFile(thread)
		for child := range strings.FieldsSeq(string(children)) {
			total += treeKiB(child)
		}
	}
	return total
}
