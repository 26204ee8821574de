package acceptance_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// version is a checkout of the suite, with its programs built. Its commands are in forms that every version takes.
type version struct {
	name, repro string
	// example is a copy of its example module.
	example string
}

// eachVersion runs a benchmark on this checkout, and on the one in REPRO_TEST_BASELINE if there is one.
func eachVersion(b *testing.B, bench func(*testing.B, version)) {
	needsNamespaces(b)
	for _, top := range [][2]string{{"this", checkoutPath(b)}, {"baseline", os.Getenv("REPRO_TEST_BASELINE")}} {
		if top[1] == "" {
			continue
		}
		v := version{top[0], filepath.Join(shared, top[0], "repro"), filepath.Join(shared, top[0], "widgets")}
		if _, err := os.Stat(v.repro); err != nil {
			must(b, os.CopyFS(v.example, os.DirFS(filepath.Join(top[1], "examples/widgets"))))
			succeeds(b, top[1], "go", "build", "-o", v.repro, "./cmd/repro")
			succeeds(b, v.example, "go", "mod", "edit", "-replace", "github.com/ocp-repro/ocp-repro="+top[1])
			succeeds(b, v.example, "go", "build", "-o", "bin/", ".", "./operator")
			succeeds(b, v.example, "go", "build", "-ldflags=-X main.fixed=yes", "-o", "bin/fixed", "./operator")
		}
		b.Run(v.name, func(b *testing.B) { bench(b, v) })
	}
}

// terminal runs one version's commands, which find only the lab that it has started.
type terminal struct {
	program, temp string
	// config is that lab's.
	config []string
}

func (t *terminal) start(b *testing.B, args ...string) *process {
	p := command(b.TempDir(), args...).in(t.temp)
	p.cmd.Path = t.program
	return p.start(b)
}

func (t *terminal) labUp(b *testing.B, args ...string) (stop func()) {
	lab := t.start(b, append([]string{"lab", "up", "--bare", "--write-config", "lab.yaml"}, args...)...)
	lab.awaitOutput(b, "Press Ctrl-C")
	t.config = []string{"--config", filepath.Join(lab.cmd.Dir, "lab.yaml")}
	return lab.stop
}

// timed gives the seconds from a command to its exit. Every case must have a verdict, and that one if it is given.
func timed(b *testing.B, want verdict.Verdict, start func() *process) float64 {
	began := time.Now()
	run := start().wait()
	took := time.Since(began).Seconds()
	for _, r := range run.results(b) {
		if !r.Verdict.Conclusive() && r.Verdict != verdict.Skipped || r.Verdict != cmp.Or(want, r.Verdict) {
			b.Errorf("%s is %s: %s", r.Name(), r.Verdict, r.Reason)
		}
	}
	if run.cmd.ProcessState.ExitCode() == report.ExitUsage {
		b.Fatal(run.output())
	}
	return took
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

func reportSeconds(b *testing.B, unit string, seconds float64) {
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(seconds, unit)
}

// inLabThatIsUp times each bug's second run. Its first has had the servers started.
func (t *terminal) inLabThatIsUp(b *testing.B, want verdict.Verdict, bugs []string, args ...string) (each []float64) {
	defer t.labUp(b, args...)()
	run := func(focus string) *process {
		return t.start(b, append([]string{"run", "--focus", focus}, t.config...)...)
	}
	if !strings.Contains(readText(b)(t.config[1]), "kubeconfig:") { // Otherwise the lab has its one hub already.
		run(strings.Join(bugs, "|")).wait()
	}
	for _, bug := range bugs {
		each = append(each, timed(b, want, func() *process { return run(bug) }))
	}
	fmt.Printf("%s: %.1f s for %v\n", b.Name(), each, bugs)
	return each
}

// BenchmarkPoolExample runs the example's bugs in a lab that is up.
func BenchmarkPoolExample(b *testing.B) {
	eachVersion(b, func(b *testing.B, v version) {
		t := terminal{program: filepath.Join(v.example, "bin/widgets"), temp: ownTemp()}
		for operator, want := range map[string]verdict.Verdict{
			"operator": verdict.Reproduced, "fixed": verdict.NotReproduced,
		} {
			build := "widget-operator=" + filepath.Join(v.example, "bin", operator)
			reportSeconds(
				b,
				"median-s-"+string(want),
				median(t.inLabThatIsUp(b, want, exampleBugs, "--component", build)),
			)
		}
	})
}

// BenchmarkPoolEdit changes a spec of the example, and has ginkgo compile and run it in a lab that is up.
func BenchmarkPoolEdit(b *testing.B) {
	eachVersion(b, func(b *testing.B, v version) {
		t := terminal{program: filepath.Join(v.example, "bin/widgets"), temp: ownTemp()}
		defer t.labUp(b, "--component", "widget-operator="+filepath.Join(v.example, "bin/fixed"))()
		tool := strings.TrimSpace(succeeds(b, v.example, "go", "tool", "-n", "ginkgo"))
		file := strings.TrimSpace(succeeds(b, v.example, "grep", "-rl", "painting the widget blue", "reproducers"))
		file = filepath.Join(v.example, file)
		var each []float64
		for range 4 {
			save(b, file, []byte(strings.Replace(readText(b)(file), "painting the",
				fmt.Sprint(time.Now().UnixNano(), " painting the"), 1)))
			each = append(each, timed(b, verdict.NotReproduced, func() *process {
				p := command(b.TempDir(), append([]string{"-focus", "stale-colour", "--"}, t.config...)...).in(t.temp)
				p.cmd.Path, p.cmd.Args[0], p.cmd.Dir = tool, "ginkgo", v.example
				return p.start(b)
			}))
		}
		reportSeconds(b, "median-s", median(each[1:])) // The first fills the compiler's cache.
	})
}

// fixedBuilds gives each component's bare bugs, and the flags for the build in REPRO_TEST_BUILDS that has its name.
func fixedBuilds(b *testing.B) (bugs map[string][]string, flags map[string][]string) {
	bugs, flags = map[string][]string{}, map[string][]string{}
	for _, r := range catalogue.All() {
		// The versions are compared on the bugs that both have.
		baseline := os.Getenv("REPRO_TEST_BASELINE")
		records, _ := filepath.Glob(filepath.Join(baseline, "reproducers/*/bug.yaml"))
		more, _ := filepath.Glob(filepath.Join(baseline, "reproducers/*/*/bug.yaml"))
		inBoth := baseline == "" || slices.ContainsFunc(append(records, more...),
			func(record string) bool { return strings.Contains(readText(b)(record), "name: "+r.Name+"\n") })
		if r.Topology == component.Bare && r.Fix != nil && inBoth {
			bugs[r.Component] = append(bugs[r.Component], r.Name)
			flags[r.Component] = []string{"--component", upstream(b, r.Component, r.Component)}
		}
	}
	return bugs, flags
}

// newestRelease has every fix.
var newestRelease = []string{"--release", "5.0"}

// BenchmarkPoolReal runs each real bug on its fixed build, in a lab that is up.
func BenchmarkPoolReal(b *testing.B) {
	bugs, flags := fixedBuilds(b)
	eachVersion(b, func(b *testing.B, v version) {
		var each []float64
		for name := range bugs {
			t := terminal{program: v.repro, temp: ownTemp()}
			each = append(each,
				t.inLabThatIsUp(b, verdict.NotReproduced, bugs[name], slices.Concat(flags[name], newestRelease)...)...)
		}
		reportSeconds(b, "median-s", median(each))
	})
}

// BenchmarkPoolCatalogue runs all of those in one command, with no lab up.
func BenchmarkPoolCatalogue(b *testing.B) {
	bugs, flags := fixedBuilds(b)
	focus := strings.Join(slices.Concat(slices.Collect(maps.Values(bugs))...), "|")
	args := slices.Concat([]string{"run", "--focus", focus}, newestRelease)
	for _, flag := range flags {
		args = append(args, flag...)
	}
	eachVersion(b, func(b *testing.B, v version) {
		t := terminal{program: v.repro, temp: ownTemp()}
		reportSeconds(b, "s", timed(b, verdict.NotReproduced, func() *process { return t.start(b, args...) }))
	})
}

// BenchmarkClusterBugs runs every case of each bug that needs clusters, from the start of the lab to its end.
func BenchmarkClusterBugs(b *testing.B) {
	eachVersion(b, func(b *testing.B, v version) {
		t := terminal{program: v.repro, temp: ownTemp()}
		for _, r := range clusterBugs() {
			b.Run(r.Name, func(b *testing.B) {
				measure(b, func() *process { return t.start(b, "run", "--focus", r.Name) })
			})
		}
	})
}
