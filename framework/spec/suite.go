package spec

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/onsi/ginkgo/v2"

	"github.com/ocp-repro/ocp-repro/framework/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Suite runs a plan's jobs in this process. Ginkgo allows that once.
type Suite struct {
	Plan     Plan
	StartLab StartLab
	Progress io.Writer
	// Quiet is for a process whose Ginkgo output nobody sees: failures are then told on Progress too.
	Quiet bool
}

// Run builds one Describe for each bug and one ordered container for each of its jobs, runs them and cleans up.
func (s Suite) Run(t ginkgo.GinkgoTestingT) {
	var sessions []*session
	for _, job := range s.Plan.Jobs {
		sessions = append(sessions, &session{plan: s.Plan, job: job, reproducer: Find(job.Bug), startLab: s.StartLab, progress: s.Progress})
	}
	for _, reproducer := range All() {
		own := slices.DeleteFunc(slices.Clone(sessions), func(session *session) bool { return session.reproducer != reproducer })
		ginkgo.Describe(reproducer.Name, func() {
			for _, session := range own {
				// The release is a label, so that it stays out of the spec's name.
				ginkgo.Context("", ginkgo.Ordered, ginkgo.ContinueOnFailure, ginkgo.Label(session.job.Release.Version.String()), func() { s.declare(session) })
			}
		})
	}
	suiteConfig, reporterConfig := ginkgo.GinkgoConfiguration()
	if suiteConfig.ParallelTotal > 1 {
		// With this node the first process, which writes the reports, waits for the others to exit.
		ginkgo.SynchronizedAfterSuite(func() {}, func() {})
	}
	// The plan has applied the focus, and a retry would erase a reproduction.
	suiteConfig.FocusStrings, suiteConfig.SkipStrings, suiteConfig.FlakeAttempts = nil, nil, 0
	suiteConfig.GracePeriod = evidenceTimeout + time.Minute
	if suiteConfig.Timeout <= time.Hour { // Ginkgo's default, less the time that compiling took
		suiteConfig.Timeout = s.Plan.Timeout()
	}
	if limit := s.Plan.Config.Timeouts.Run; limit > 0 && !s.Quiet { // A supervisor keeps the time for its children.
		suiteConfig.Timeout = limit
	}
	ginkgo.RunSpecs(t, report.SuiteName, suiteConfig, reporterConfig)

	// An interrupt can make Ginkgo skip AfterAll.
	for _, session := range sessions {
		s.hold(session)
		session.close()
	}
}

// Timeout is the longest that the plan's jobs can take one after another.
func (p Plan) Timeout() (total time.Duration) {
	for _, job := range p.Jobs {
		total += time.Duration(len(job.Cases))*(p.Config.Timeouts.Case+evidenceTimeout) + p.Config.Timeouts.Teardown
	}
	return total
}

func (s Suite) declare(session *session) {
	for _, name := range session.job.Cases {
		ginkgo.It(name, ginkgo.NodeTimeout(s.Plan.Config.Timeouts.Case), func(ctx context.Context) {
			result := session.run(ctx, name)
			if s.Quiet || !result.Outcome.Fails() {
				fmt.Fprint(s.Progress, "\n"+report.Describe(result)+"\n")
			}
			if result.Verdict == verdict.Skipped {
				ginkgo.Skip(result.Reason)
			}
			if result.Outcome.Fails() {
				ginkgo.Fail(report.Describe(result))
			}
		})
	}
	if !s.Plan.Config.Keep {
		ginkgo.AfterAll(func(context.Context) { session.close() }, ginkgo.NodeTimeout(2*s.Plan.Config.Timeouts.Teardown))
	}
}

// hold says how to reach a kept cluster and, as a lab ends with this process, waits for Ctrl-C.
func (s Suite) hold(session *session) {
	if !s.Plan.Config.Keep || session.topology == nil {
		return
	}
	interrupt, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	fmt.Fprintln(s.Progress, session.access())
	if session.stopLab != nil && !session.interrupted {
		fmt.Fprintln(s.Progress, "Press Ctrl-C to end the lab.")
		<-interrupt.Done()
	}
}
