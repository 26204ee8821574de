package acceptance_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/component"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/ledger"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// abort is a way to end a run early.
type abort struct {
	signals []syscall.Signal
	// hangUp closes the output first, and signals the whole process group, as a dropped terminal does.
	hangUp bool
	ginkgo bool
}

var aborts = map[string]abort{
	"SIGINT":                {signals: []syscall.Signal{syscall.SIGINT}},
	"SIGINT+SIGTERM":        {signals: []syscall.Signal{syscall.SIGINT, syscall.SIGTERM}},
	"SIGKILL":               {signals: []syscall.Signal{syscall.SIGKILL}},
	"SIGHUP":                {signals: []syscall.Signal{syscall.SIGHUP}, hangUp: true},
	"ginkgo/SIGHUP":         {signals: []syscall.Signal{syscall.SIGHUP}, hangUp: true, ginkgo: true},
	"ginkgo/SIGINT+SIGTERM": {signals: []syscall.Signal{syscall.SIGINT, syscall.SIGTERM}, ginkgo: true},
}

// abortSample has each bug, stage and signal at least once.
var abortSample = []string{
	"autoscaler-scale-down/provision/SIGINT", "router-eviction/teardown/SIGINT+SIGTERM",
	"agent-shared-namespace/trigger/ginkgo/SIGINT+SIGTERM", "autoscaler-scale-down/trigger/ginkgo/SIGHUP",
	"aws-lifecycle/provision/SIGKILL", "worker-loop/trigger/SIGKILL",
}

// graceful are the aborts that let a run clean up. They differ only in how it hears of them, whatever its bug.
var graceful = []string{"SIGINT", "SIGINT+SIGTERM", "SIGHUP", "ginkgo/SIGHUP", "ginkgo/SIGINT+SIGTERM"}

// isTried selects the rows. The full tests kill each bug at each stage, and interrupt it there in one way, so that each
// way meets each stage. REPRO_TEST_FULL=all has every way for every bug.
func isTried(name, abort string, bug, stage int) bool {
	full := os.Getenv("REPRO_TEST_FULL")
	return slices.Contains(abortSample, name) || full == "all" ||
		full != "" && (abort == "SIGKILL" || abort == graceful[(bug+stage)%len(graceful)])
}

// clusterBugs are those that need no build, and can make clusters.
func clusterBugs() []*catalogue.Reproducer {
	return slices.DeleteFunc(
		catalogue.All(),
		func(r *catalogue.Reproducer) bool { return r.Topology == component.Bare },
	)
}

func TestAnAbortedRunLeavesNothing(t *testing.T) {
	t.Parallel()
	lab := sharedLab(t)
	bystander := lab.keepAWSCluster(t)
	other := bystander.namespace(t)
	intact := lab.holdings(t, other)
	t.Cleanup(func() {
		lab.cleanUp(t, "--artifacts", bystander.artifacts).exits(t, report.ExitOK)
		NewWithT(t).Expect(lab.holdings(t, other)).To(BeEmpty())
	})
	NewWithT(t).Expect(intact).To(ContainElements(HavePrefix("HostedCluster "), HavePrefix("AWS ")))
	for i, bug := range clusterBugs() {
		for j, stage := range []verdict.Stage{verdict.Provision, verdict.Trigger, verdict.Teardown} {
			for abort := range aborts {
				name := fmt.Sprintf("%s/%s/%s", bug.Name, stage, abort)
				if !isTried(name, abort, i, j) {
					continue
				}
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					run := abortRun(t, lab, bug.Name, stage, aborts[abort])
					if abort == "SIGKILL" {
						cleanUpKilled(t, lab, run, (i+j)%2 == 1)
					} else {
						checkInterrupted(t, run, stage, aborts[abort])
					}
					g := NewWithT(t)
					g.Expect(lab.holdings(t, run.namespace(t))).To(BeEmpty(), run.output())
					g.Expect(lab.holdings(t, other)).To(ContainElements(intact))
				})
			}
		}
	}
}

// abortRun returns a run that was signalled at a stage, once all its processes have gone.
func abortRun(t *testing.T, lab *hub, bug string, stage verdict.Stage, how abort) *process {
	settings := []string{"--config", lab.configFile, "--agent-inventory", ownHosts(t, "hunter2"), "--expect", "known"}
	run := traceable(t, append([]string{"run", "--focus", bug + " report"}, settings...)...)
	if how.ginkgo {
		run.underGinkgo(t, append([]string{"-focus", bug + " report", "--"}, settings...)...)
	}
	terminal, output, err := os.Pipe()
	must(t, err)
	run.cmd.Stdout, run.cmd.Stderr, run.cmd.SysProcAttr = output, output, &syscall.SysProcAttr{Setpgid: true}
	run.start(t)
	must(t, output.Close())
	read := make(chan struct{})
	go func() {
		_, _ = io.Copy(run.stdout, terminal)
		close(read)
	}()
	job := run.namespace(t)
	promptly := wait.WithPace(t.Context(), wait.Pace{Interval: 10 * time.Millisecond})
	must(t, wait.For(promptly, "the stage "+string(stage), patience, func(ctx context.Context) error {
		entries := run.pending(t)
		isCluster := func(e ledger.Entry) bool {
			return e.Object.Kind == "HostedCluster" || e.Object.Kind == "ClusterDeployment"
		}
		cluster := slices.IndexFunc(entries, isCluster)
		output := run.output()
		onAWS := cluster >= 0 && entries[cluster].Action == ledger.AWSCluster
		switch {
		case strings.Contains(output, "Results and evidence"):
			return wait.Stop(errors.New("the run ended:\n" + output))
		case stage == verdict.Teardown && strings.Contains(output, " teardown: "):
		case cluster < 0:
			return errors.New(output)
		// In the middle of the CLI's work, when only the ledger knows of it.
		case stage == verdict.Provision && (!onAWS || len(lab.inAWS(t, job)) > 0):
		// Where creating the cluster is the trigger, it has been pulled once the case observes.
		case stage == verdict.Trigger &&
			(strings.Contains(output, " observe: ") ||
				strings.Contains(output, " trigger: ") && !strings.Contains(output, "trigger: creating")):
		default:
			return errors.New(output)
		}
		return nil
	}))
	NewWithT(t).Expect(run.survivors()).NotTo(BeEmpty())
	target := run.cmd.Process.Pid
	if how.hangUp {
		must(t, terminal.Close())
	}
	if how.hangUp || how.ginkgo {
		target = -target
	}
	for _, signal := range how.signals {
		must(t, syscall.Kill(target, signal))
	}
	run.awaitEndOfAll(t)
	<-read
	return run
}

func checkInterrupted(t *testing.T, run *process, stage verdict.Stage, how abort) {
	g, stored := NewWithT(t), run.stored(t)
	r := stored.Results[0]
	if !how.hangUp {
		g.Expect(run.output()).To(ContainSubstring("Interrupted"))
	}
	g.Expect(stored.Unswept).To(BeFalse())
	g.Expect(stored.LeftBehind).To(BeEmpty(), run.output())
	g.Expect(filepath.Join(run.artifacts, r.Evidence, "hub", "timestamp")).To(BeARegularFile())
	// A case that had its verdict before the teardown keeps it.
	if stage != verdict.Teardown || r.Verdict == verdict.Inconclusive {
		g.Expect(r).
			To(And(HaveField("Verdict", verdict.Inconclusive), HaveField("Reason", ContainSubstring("interrupted"))))
		g.Expect(run.published(t, report.JUnitFile)).
			To(ContainSubstring("INFRASTRUCTURE: inconclusive at stage " + string(r.Stage)))
		g.Expect(run.published(t, report.PageFile)).To(ContainSubstring("interrupted"))
	}
	if !how.ginkgo { // Its command has an exit status of its own.
		run.exits(t, stored.ExitStatus())
	}
	g.Expect(run.published(t, report.JUnitFile)).NotTo(ContainSubstring("LEFT BEHIND"))
}

func cleanUpKilled(t *testing.T, lab *hub, run *process, ledgerIsLost bool) {
	g := NewWithT(t)
	g.Expect(lab.holdings(t, run.namespace(t))).NotTo(BeEmpty())
	g.Expect(run.published(t, report.JUnitFile)).To(ContainSubstring("LEFT BEHIND"))
	g.Expect(filepath.Glob(filepath.Join(run.cmd.Dir, "*sts*"))).To(BeEmpty())
	args := []string{"--artifacts", run.artifacts}
	if ledgerIsLost {
		args = []string{"--run-id", run.stored(t).RunID}
		must(t, os.RemoveAll(run.artifacts))
	}
	for range 2 {
		lab.cleanUp(t, args...).exits(t, report.ExitOK, "Nothing of the run remains")
	}
	if !ledgerIsLost {
		g.Expect(run.published(t, report.JUnitFile)).NotTo(ContainSubstring("LEFT BEHIND"))
	}
}

func TestSIGKILLEndsEveryChildAndItsLab(t *testing.T) {
	needsLab(t)
	t.Parallel()
	// One lab may be up long before the other, so its case must not end.
	run := traceable(t, append([]string{"run", "--repeat", "2", "--procs", "2"}, endless...)...).start(t)
	g := NewWithT(t)
	eventually(t, "two labs side by side", func(context.Context) error {
		if strings.Count(run.output(), " topology as ") < 2 || len(run.pending(t)) == 0 {
			return errors.New(run.output())
		}
		return nil
	})
	g.Expect(run.survivors()).
		To(ContainElements(HavePrefix("repro-job"), HavePrefix("repro-lab"), ContainSubstring("kube-apiserver")))
	killed := time.Now()
	must(t, run.cmd.Process.Kill())
	run.awaitEndOfAll(t)
	t.Logf("the last process ended %s after SIGKILL", time.Since(killed).Round(10*time.Millisecond))
	run.verdicts(t, verdict.Inconclusive, verdict.Inconclusive)
	repro(t, "cleanup", "--artifacts", run.artifacts).exits(t, report.ExitOK, "was in a lab")
	g.Expect(run.pending(t)).To(BeEmpty())
}

// endless is a case that watches a stuck pool for longer than any test lasts.
var endless = []string{
	"--focus", autoscalerReport, "--timers-pool-stuck", "1h", "--timeouts-nodes", "2h", "--timeouts-poll", "1s",
}

func TestARunOutOfTimeCleansUpThoughNobodyReadsItsOutput(t *testing.T) {
	t.Parallel()
	g, lab := NewWithT(t), sharedLab(t)
	run := traceable(
		t,
		append([]string{"run", "--config", lab.configFile, "--repeat", "2", "--timeouts-run", "8s"}, endless...)...)
	reader, writer, err := os.Pipe()
	must(t, errors.Join(err, reader.Close()))
	defer writer.Close()
	run.cmd.Stdout, run.cmd.Stderr = writer, writer
	results := run.start(t).exits(t, report.ExitInconclusive).verdicts(t, verdict.Inconclusive, verdict.Inconclusive)
	g.Expect(results[0].Reason).To(ContainSubstring("interrupted or out of time"))
	g.Expect(results[1].Reason).To(ContainSubstring("the run timed out after 8s"))
	_, job, _ := strings.Cut(run.published(t, ledger.FileName), `"scope": "`)
	g.Expect(lab.holdings(t, job[:strings.Index(job, `"`)])).To(BeEmpty())
}

func TestCasesOutOfTimeCleanUpAndKeepToTheClusterLimit(t *testing.T) {
	t.Parallel()
	g, lab := NewWithT(t), sharedLab(t)
	lab.run(t, "--focus", "agent", "--max-clusters", "1").exits(t, report.ExitUsage, "needs 2 clusters at once")
	run := lab.run(
		t,
		append(
			[]string{"--repeat", "3", "--procs", "3", "--max-clusters", "2", "--timeouts-case", "8s"},
			endless...)...)
	for _, r := range run.exits(t, report.ExitInconclusive).results(t) {
		g.Expect(r.Reason).To(ContainSubstring("out of time"))
		g.Expect(filepath.Join(run.artifacts, r.Evidence, "hub", "timestamp")).To(BeARegularFile())
	}
	var now, most int
	for line := range strings.Lines(run.output()) {
		if _, job, building := strings.Cut(line, " topology as "); building {
			now++
			g.Expect(lab.holdings(t, strings.TrimSpace(job))).To(BeEmpty())
		}
		most, now = max(most, now), now-strings.Count(line, "teardown: ended")
	}
	g.Expect(most).To(Equal(2))
}
