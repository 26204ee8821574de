package suite

import (
	"context"
	"errors"
	"time"

	"github.com/onsi/ginkgo/v2"

	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/engine"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/junit"
	"github.com/ocp-repro/ocp-repro/framework/internal/report/plaintext"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// resultPoll is how often a spec looks for its case's result.
const resultPoll = 100 * time.Millisecond

// runSpecs gives Ginkgo one ordered container a job, and reports whether all passed.
func runSpecs(t T, batch schedule.Batch, jobs *engine.Run, interrupt context.CancelCauseFunc) bool {
	for _, job := range batch.Jobs {
		// The release is a label, so that it stays out of the spec's name.
		labels := ginkgo.Label(
			append(catalogue.Labels(catalogue.Find(job.Bug).Record), job.Release.Version.String())...)
		ginkgo.Describe(job.Bug, ginkgo.Ordered, ginkgo.ContinueOnFailure, labels, func() {
			for _, name := range job.Cases {
				ginkgo.It(name, func(ctx context.Context) {
					defer context.AfterFunc(ctx, func() { interrupt(errors.New("ginkgo was interrupted")) })()
					show(await(batch, job, name, jobs.Launch(job)))
				})
			}
			if !batch.Config.Keep {
				ginkgo.AfterAll(func() { <-jobs.Launch(job) })
			}
		})
	}
	suiteConfig, reporterConfig := ginkgo.GinkgoConfiguration()
	if suiteConfig.ParallelTotal > 1 {
		ginkgo.SynchronizedBeforeSuite(func() {}, func() {})
		ginkgo.SynchronizedAfterSuite(func() {}, func() {})
	}
	// The plan has applied the focus, a retry would erase a reproduction, and the supervisor keeps the time.
	suiteConfig.FocusStrings = nil
	suiteConfig.SkipStrings = nil
	suiteConfig.LabelFilter = ""
	suiteConfig.FlakeAttempts = 0
	suiteConfig.Timeout, suiteConfig.GracePeriod = batch.Timeout(), batch.Timeout()
	return ginkgo.RunSpecs(t, junit.SuiteName, suiteConfig, reporterConfig)
}

func await(batch schedule.Batch, job schedule.Job, caseName string, jobEnded <-chan struct{}) verdict.Result {
	for {
		select {
		case <-jobEnded:
			result, _ := batch.Finished(job, caseName)
			return result
		case <-time.After(resultPoll):
			if result, finished := batch.Finished(job, caseName); finished {
				return result
			}
		}
	}
}

func show(result verdict.Result) {
	switch {
	case result.Outcome.Fails():
		ginkgo.Fail(plaintext.Describe(result))
	case result.Outcome == verdict.NotRun:
		ginkgo.Skip(result.Reason)
	case result.Outcome == verdict.NotOnRecord:
		ginkgo.Skip(plaintext.Unplaced)
	}
}
