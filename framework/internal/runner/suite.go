// Package runner runs one job as Ginkgo specs: it starts or reaches the hub, builds the topology, turns each case
// into a result, and cleans up.
package runner

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/onsi/ginkgo/v2"

	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/junit"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/plaintext"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/internal/trial"
)

// Suite runs one job in this process, which is a child of the supervisor unless the spec is being debugged.
type Suite struct {
	Batch    schedule.Batch
	StartLab StartLab
	Progress io.Writer
}

// verdictsAreStored ignores Ginkgo's failure: the supervisor reads the results, and a child's status only tells of a
// crash.
type verdictsAreStored struct{}

func (verdictsAreStored) Fail() {}

// Run runs the cases as an ordered container of specs, and cleans up.
func (s Suite) Run() {
	job, limits := s.Batch.Jobs[0], s.Batch.Config.Timeouts
	session := &session{
		batch: s.Batch, job: job, reproducer: catalogue.Find(job.Bug), startLab: s.StartLab, progress: s.Progress,
	}
	ginkgo.Describe(job.Bug, ginkgo.Ordered, ginkgo.ContinueOnFailure, ginkgo.Label(
		catalogue.Labels(session.reproducer.Record)...), func() {
		for _, name := range job.Cases {
			ginkgo.It(name, ginkgo.NodeTimeout(limits.Case), func(ctx context.Context) {
				result := session.run(ctx, name)
				if result.Lacks == "" && (!s.Batch.UnderGinkgo || !result.Outcome.Fails()) {
					fmt.Fprint(s.Progress, "\n"+plaintext.Describe(result)+"\n")
				}
				if result.Outcome.Fails() { // Only a spec that is being debugged shows what Ginkgo says.
					ginkgo.Fail(string(result.Outcome))
				}
			})
		}
	})
	suiteConfig, reporterConfig := ginkgo.GinkgoConfiguration()
	suiteConfig.GracePeriod, suiteConfig.Timeout = trial.EvidenceTimeout+time.Minute, s.Batch.Timeout()
	// In a process that ginkgo has started, the plan has applied these.
	suiteConfig.FocusStrings, suiteConfig.SkipStrings, suiteConfig.LabelFilter = nil, nil, ""
	// The signal that Ginkgo hears must not end the cleanup that follows.
	interrupt, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ginkgo.RunSpecs(verdictsAreStored{}, junit.SuiteName, suiteConfig, reporterConfig)
	if s.Batch.Config.Keep && session.topology != nil {
		fmt.Fprintln(s.Progress, session.access())
		if session.own != nil && !session.interrupted { // A lab ends with this process.
			fmt.Fprintln(s.Progress, "Press Ctrl-C to end the lab.")
			<-interrupt.Done()
		}
	}
	session.close()
}
