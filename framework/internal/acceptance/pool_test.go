package acceptance_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// ownLab is a lab that is up for one test alone.
type ownLab struct {
	*process
	example *exampleModule
}

// newOwnLab starts it with repro, which knows nothing of the example's component.
func newOwnLab(t testing.TB) ownLab {
	lab := ownLab{traceable(t, "lab", "up", "--bare"), example(t)}
	lab.start(t).awaitOutput(t, "Press Ctrl-C")
	return lab
}

func (l ownLab) run(t testing.TB, args ...string) *process {
	p := command(t.TempDir(), append([]string{"run"}, args...)...).in(l.cmd.Dir)
	p.cmd.Path = l.example.program
	return p.start(t)
}

// running gives the lab's processes that run a program.
func (l ownLab) running(program string) (pids []int) {
	for pid, path := range l.processes() {
		if filepath.Base(path) == program {
			pids = append(pids, pid)
		}
	}
	return pids
}

func TestALabThatIsUpServesAnyBuildAndOutlivesItsServers(t *testing.T) {
	t.Parallel()
	const yes, no = verdict.Reproduced, verdict.NotReproduced
	g, lab := NewWithT(t), newOwnLab(t)
	e, program := lab.example, filepath.Join(t.TempDir(), "operator")
	stale := []string{
		"--focus",
		"stale",
		"--component",
		"widget-operator=" + program,
		"--source",
		"widget-operator=" + e.dir,
	}
	for _, build := range []struct {
		flag string
		want verdict.Verdict
	}{{e.faulty, yes}, {e.fixed, no}} {
		succeeds(t, e.dir, "cp", strings.TrimPrefix(build.flag, "widget-operator="), program)
		run := lab.run(t, stale...)
		run.verdicts(t, build.want)
		g.Expect(run.output()).To(ContainSubstring("Using the lab that is up in " + lab.cmd.Dir))
	}
	g.Expect(strings.Count(lab.output(), "started an API server")).To(Equal(1))

	// The first repeat is still being watched when its server dies.
	run := lab.run(t, append(stale, "--repeat", "2", "--procs", "1", "--timers-settle", "3s")...)
	run.awaitOutput(t, "observe: its status is blue")
	g.Expect(lab.running("kube-apiserver")).To(HaveLen(1))
	must(t, syscall.Kill(lab.running("kube-apiserver")[0], syscall.SIGKILL))
	results := run.exits(t, report.ExitInconclusive).verdicts(t, verdict.Inconclusive, no)
	g.Expect(results[0].Reason).To(ContainSubstring("kube-apiserver ended"))

	must(t, syscall.Kill(lab.running("repro-pool")[0], syscall.SIGKILL))
	lab.exits(t, report.ExitInconclusive, "the pool has ended").awaitEndOfAll(t)
	g.Expect(filepath.Glob(lab.cmd.Dir + "/repro-*")).To(BeEmpty())
}

func TestABareLabsConfigurationNamesItsBuilds(t *testing.T) {
	t.Parallel()
	e := example(t)
	lab := e.start(t, "lab", "up", "--write-config", "lab.yaml", "--component", e.faulty)
	lab.awaitOutput(t, "Press Ctrl-C")
	e.start(t, "run", "--target", "live", "--config", filepath.Join(lab.cmd.Dir, "lab.yaml"), "--focus", "stale").
		verdicts(t, verdict.Reproduced)
}

// shuffled runs the example's bugs on both of its builds, in a seeded order and some at a time. Alone, every bug shows
// on the faulty build, and none on the fixed one.
func (l ownLab) shuffled(t testing.TB, random *rand.Rand, cases int) {
	var running sync.WaitGroup
	room := make(chan struct{}, 4)
	for range cases {
		bug, build, want := exampleBugs[random.IntN(len(exampleBugs))], l.example.faulty, verdict.Reproduced
		if random.IntN(2) == 0 {
			build, want = l.example.fixed, verdict.NotReproduced
		}
		room <- struct{}{}
		run := l.run(t, "--focus", bug, "--component", build)
		running.Go(func() {
			stored, err := report.Read(filepath.Join(run.wait().artifacts, report.ResultsFile))
			if <-room; err != nil || len(stored.Results) != 1 || stored.Results[0].Verdict != want {
				t.Errorf("want %s (%v):\n%s", want, err, run.output())
			}
		})
	}
	running.Wait()
}

// BenchmarkPoolSoak runs 500 cases in one lab that is up, and gives that lab's memory after each hundred.
func BenchmarkPoolSoak(b *testing.B) {
	g, lab, random := NewWithT(b), newOwnLab(b), rand.New(rand.NewPCG(1, 2))
	for hundreds := range 5 {
		lab.shuffled(b, random, 100)
		b.ReportMetric(float64(treeKiB(strconv.Itoa(lab.cmd.Process.Pid)))/1024, fmt.Sprintf("MiB-at-%d00", hundreds+1))
		for _, pid := range lab.running("kube-apiserver") {
			fmt.Print(treeKiB(strconv.Itoa(pid))>>10, " ")
		}
		fmt.Println("MiB of that are API servers")
	}
	b.ReportMetric(float64(strings.Count(lab.output(), "started an API server")), "servers")
	g.Expect(lab.running("operator")).To(BeEmpty())
	g.Expect(filepath.Glob(lab.cmd.Dir+"/repro-lab-*/*.sock")).To(HaveLen(1), "only the pool's own socket")
	lab.stop()
	g.Expect(lab.survivors()).To(BeEmpty())
	g.Expect(os.ReadDir(lab.cmd.Dir)).To(BeEmpty())
}
