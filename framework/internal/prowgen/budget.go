package main

import (
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
)

// What OpenShift CI allows.
const (
	// hubLife is when the pruner may take a hub: ipi-conf-aws tags it to expire then.
	hubLife = 8 * time.Hour
	// afterAbort is what all the steps of a job have together once it is aborted or has timed out.
	afterAbort = time.Hour
)

// What is set aside.
const (
	imageBuild = 20 * time.Minute
	hubSetup   = 2 * time.Hour
	// fetching covers images, sources and Kubernetes' servers, which the run's clock leaves out.
	fetching = 30 * time.Minute
	// aroundTeardown covers the evidence before a teardown, and the leak check and the reports after it.
	aroundTeardown = 10 * time.Minute
	// runGrace lets an interrupted run save its evidence and reports. The cleanup step finishes its teardown.
	runGrace   = 5 * time.Minute
	shortGrace = time.Minute
)

// The cleanup step has less patience than a run, so that the hub's own removal fits in afterAbort too.
const (
	// cleanupWait outlasts a pod, which gets 125% of its step's grace period.
	cleanupWait     = runGrace*5/4 + 45*time.Second
	cleanupTeardown = 25 * time.Minute
	// destroyGrace is for each of the two halves of the hypershift CLI's destroy.
	destroyGrace = 10 * time.Minute
	// cleanupTime adds a minute to see that the run has ended, and the leak check's five.
	cleanupTime = cleanupWait + cleanupTeardown + 6*time.Minute
)

// budget is a job's time-outs. Each level outlasts the one inside it, and none depends on the bugs.
type budget struct{ run, step, job time.Duration }

// How long a run in the lab may take.
const (
	dailyRunTime     = 3 * time.Hour
	presubmitRunTime = 2 * time.Hour
)

func labBudget(run time.Duration) (b budget) {
	b.run = run
	b.step = fetching + b.run + aroundTeardown
	b.job = imageBuild + b.step + runGrace
	return b
}

// liveBudget starts from the hub's life, so that even a job that times out has ended by then.
func liveBudget() (b budget) {
	b.job = hubLife - afterAbort
	b.step = b.job - imageBuild - hubSetup
	b.run = b.step - config.Defaults(config.TargetLive).Timeouts.Teardown - aroundTeardown
	return b
}

// casesPerJob is how many fit in a live run after one install, if each waits as long as it may for its nodes.
func casesPerJob() int {
	limits := config.Defaults(config.TargetLive).Timeouts
	return int((liveBudget().run - limits.Install) / limits.Nodes)
}
