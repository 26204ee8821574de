package main

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"testing"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// resolved lays a job over its workflow.
func resolved(job test, workflows map[string]*workflow) steps {
	if job.Steps.Workflow == "" {
		return job.Steps
	}
	s, env := workflows[job.Steps.Workflow].Steps, map[string]string{}
	maps.Copy(env, s.Env)
	maps.Copy(env, job.Steps.Env)
	s.Env, s.Profile = env, job.Steps.Profile
	return s
}

func duration(text string) time.Duration { return got(time.ParseDuration(text)) }

func (r *ref) duration(name string) time.Duration {
	return duration(r.Env[slices.IndexFunc(r.Env, func(p parameter) bool { return p.Name == name })].Default)
}

// checkJob has its own copies of OpenShift CI's limits.
func checkJob(t *testing.T, job test, refs map[string]*ref, workflows map[string]*workflow) {
	require(t, testName.MatchString(job.As) && job.As != "images", "%q cannot name a test", job.As)
	require(t, (job.Cron == "") != (job.Interval == ""), "%s needs exactly one schedule", job.As)
	nest := func(what string, times ...time.Duration) {
		require(t, slices.IsSorted(times), "%s: %s do not nest: %v", job.As, what, times)
	}
	s, target := resolved(job, workflows), config.TargetLab
	if job.Steps.Workflow != "" {
		target = config.TargetLive
	}
	step, limits := refs[s.Test[0].Ref], config.Defaults(target).Timeouts
	suite := step.duration("REPRO_TIMEOUTS_RUN")
	nest("case, suite, step and job",
		limits.Case, suite, suite+limits.Teardown, duration(step.Timeout), duration(job.Timeout), 24*time.Hour)
	if target == config.TargetLab {
		return
	}
	require(t, s.Post[0].Ref == cleanupStep, "%s must clean up while its hub is there", job.As)
	require(t, duration(job.Interval) > 24*time.Hour, "%s must run less than daily", job.As)
	require(t, !regexp.MustCompile(`^(aws(-\d)?)?$`).MatchString(s.Profile),
		"%s needs a profile, and ci-operator refuses a member of the set openshift-org-aws", job.As)
	nest("the job with its last hour, and its hub's life", duration(job.Timeout)+time.Hour, 8*time.Hour)

	const hubRemoval = 20 * time.Minute
	cleanup := refs[cleanupStep]
	runEnded, teardown := duration(step.Grace)*5/4, cleanup.duration("REPRO_TIMEOUTS_TEARDOWN")
	nest("the CLI's destroy and the teardown",
		cleanup.duration("REPRO_AWS_CLUSTER_GRACE")+cleanup.duration("REPRO_AWS_INFRA_GRACE"), teardown)
	nest("an aborted run, the teardown, the post steps and their hour", runEnded, cleanupWait,
		cleanupWait+teardown+config.Defaults(target).AWS.Settle, duration(cleanup.Timeout),
		duration(cleanup.Timeout)+duration(cleanup.Grace)+hubRemoval, time.Hour)
}

func TestEveryLiveCaseHasOneJobWithTimeForIt(t *testing.T) {
	in, limits := got(readInputs(root)), config.Defaults(config.TargetLive).Timeouts
	refs, workflows := registryOf(t)
	for n := range 12 {
		record := bug.Record{Name: fmt.Sprint("more-", n), Topology: []string{"hive", "hypershift-aws"}[n%2]}
		for i := range n + 1 {
			record.Cases = append(record.Cases,
				bug.Case{Name: fmt.Sprint("case-", i), Needs: []bug.Need{bug.Lab, "", bug.LiveHub}[i%3]})
		}
		in.bugs = append(in.bugs, record)
	}
	jobsOf, named := map[string]int{}, map[string]bool{}
	for _, job := range in.configuration(release.Supported[0]).Tests {
		if job.Steps.Workflow == "" {
			continue
		}
		checkJob(t, job, refs, workflows)
		require(t, !named[job.As], "two jobs are called %s", job.As)
		named[job.As] = true
		focus, needed := regexp.MustCompile(job.Steps.Env["REPRO_FOCUS"]), time.Duration(0)
		for _, record := range in.bugs {
			install := limits.Install
			for _, c := range record.Cases {
				if name := verdict.SpecName(record.Name, c.Name); focus.MatchString(name) {
					require(t, job.Steps.Workflow == workflowName(record.Topology), "%s is in %s", name, job.As)
					jobsOf[name]++
					needed, install = needed+install+limits.Nodes, 0
				}
			}
		}
		require(t, 0 < needed && needed <= refs[runStep].duration("REPRO_TIMEOUTS_RUN"), "%s needs %s", job.As, needed)
	}
	for _, record := range in.bugs {
		for _, c := range record.Cases {
			name, want := verdict.SpecName(record.Name, c.Name), 1
			if c.Needs == bug.Lab || record.Topology == "bare" {
				want = 0
			}
			require(t, jobsOf[name] == want, "%s is in %d live jobs", name, jobsOf[name])
		}
	}
}

func TestOnlyALiveBugChangesTheJobs(t *testing.T) {
	in := got(readInputs(root))
	before := got(in.generate())
	for n := range 500 {
		in.bugs = append(in.bugs, bug.Record{Name: fmt.Sprint("more-", n), Topology: "bare", Component: "hive"})
	}
	require(t, in.check() == nil && maps.EqualFunc(before, got(in.generate()), bytes.Equal), "bare bugs need a change")
	in.bugs = append(in.bugs, bug.Record{Name: "live", Topology: "hive", Cases: []bug.Case{{Name: "report"}}})
	require(t, !maps.EqualFunc(before, got(in.generate()), bytes.Equal), "the files do not follow the bug records")
}
