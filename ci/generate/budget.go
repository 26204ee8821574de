package main

import (
	"time"

	"github.com/ocp-repro/ocp-repro/framework/bug"
	"github.com/ocp-repro/ocp-repro/framework/config"
)

const (
	// aroundTeardown covers the evidence before a teardown, and the leak check and the reports after it.
	aroundTeardown = 10 * time.Minute
	// beforeRun covers pulling a payload's components and Kubernetes' servers, which the run's clock leaves out.
	beforeRun = 30 * time.Minute
	// imageBuild and hubLife are on the job's clock only.
	imageBuild = time.Hour
	hubLife    = 4 * time.Hour
)

// budget is a job's time-outs. They derive from the suite's own, so that each level outlasts the one inside it.
type budget struct {
	run, grace, step, cleanup, job time.Duration
}

func budgetFor(target string, bugs []bug.Record) (b budget) {
	limits := config.Defaults(target).Timeouts
	for _, record := range bugs {
		// Only a bug's first case installs a cluster.
		b.run += limits.Case + time.Duration(len(record.Cases)-1)*limits.Case/3 + limits.Teardown
	}
	b.run = (b.run + time.Minute - 1).Truncate(time.Minute)
	b.grace = limits.Teardown.Round(time.Minute) + aroundTeardown
	b.step = beforeRun + b.run + b.grace
	b.job = imageBuild + b.step + b.grace
	if target == config.TargetLive {
		b.cleanup = b.grace
		b.job += hubLife + b.cleanup
	}
	return b
}

// liveBudget is that of the longest live job. They share one step, which has one time-out.
func (in inputs) liveBudget() (longest budget) {
	for _, topology := range in.topologies() {
		if b := budgetFor(config.TargetLive, in.bugsOn(topology)); b.run > longest.run {
			longest = b
		}
	}
	return longest
}
