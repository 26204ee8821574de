// Package awslifecycle guards the start-up and teardown of a hosted cluster on AWS, gate by gate.
package awslifecycle

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

const expected = "every start-up and teardown gate passed in order, and nothing left in AWS"

// Lifecycle is the evidence of one cluster's life.
type Lifecycle struct {
	Startup Startup
	// Teardown has no gates if it was not watched, and Unwatched then says why.
	Teardown  Teardown
	Unwatched string
	// Poll is the interval between collection cycles.
	Poll time.Duration
	// Limits are the only times that are enforced, by gate.
	Limits map[string]time.Duration
}

// Judge holds a life cycle against completeness, order and the user's limits. What is known to be wrong
// breaks the guard even if something else could not be checked.
func Judge(l Lifecycle) verdict.Finding {
	startupFaults, startupDoubts := l.judgeStartup()
	teardownFaults, teardownDoubts := l.judgeTeardown()
	// API timestamps are whole seconds.
	tolerance := max(l.Poll, time.Second)
	faults := slices.Concat(startupFaults, teardownFaults, l.Startup.Gates.outOfOrder(startupOrder, tolerance),
		l.Teardown.Gates.outOfOrder(teardownOrder, tolerance), l.overLimits())
	doubts := slices.Concat(startupDoubts, teardownDoubts)

	finding := l.describe()
	finding.Expected = expected
	switch {
	case len(faults) > 0:
		finding.Verdict, finding.Actual = verdict.Reproduced, faults[0]
		finding.Reason = strings.Join(slices.Concat(faults, doubts), "\n")
	case len(doubts) > 0:
		finding.Verdict, finding.Reason = verdict.Inconclusive, strings.Join(doubts, "\n")
	default:
		finding.Verdict = verdict.NotReproduced
		finding.Actual = fmt.Sprintf(
			"%d start-up and %d teardown gates passed in order, and all %d AWS resources are gone; %s",
			len(l.Startup.Gates), len(l.Teardown.Gates), len(l.Teardown.Leaks.Statuses), l.enforced())
		finding.Reason = "the cluster came up completely and went completely; this is a guard, " +
			"with no known defect behind it"
	}
	return finding
}

// enforced keeps a guard that holds from being read as "it was fast enough".
func (l Lifecycle) enforced() string {
	if len(l.Limits) == 0 {
		return "no gate's time was enforced, as aws.limits names none"
	}
	return "times were enforced only for " + strings.Join(slices.Sorted(maps.Keys(l.Limits)), ", ")
}

// beforeTeardown is the finding of a run that keeps its cluster: half a life cycle can break the guard, but not hold
// it.
func (l Lifecycle) beforeTeardown() verdict.Finding {
	finding := Judge(l)
	if l.Startup.Complete() && finding.Verdict == verdict.Inconclusive {
		finding.Verdict, finding.Reason = verdict.Skipped, "--keep stops before teardown"
	}
	return finding
}

func (l Lifecycle) judgeStartup() (faults, doubts []string) {
	gates := l.Startup.Gates
	unmet, unknown := gates.open()
	switch {
	case l.Startup.Complete():
		return nil, nil
	case !gates.Find(validated).Passed():
		return nil, []string{"the hub never accepted the cluster: " + gates.Find(validated).Unmet}
	case strings.Contains(gates.Find(machinesReady).Unmet, "InstanceProvisionFailed"):
		return nil, []string{"AWS did not give the cluster its workers: " + gates.Find(machinesReady).Unmet}
	case len(unmet) == 0:
		return nil, []string{"could not tell whether start-up completed: " + blockers(unknown)}
	}
	return []string{"start-up did not complete: " + blockers(unmet)}, nil
}

func (l Lifecycle) judgeTeardown() (faults, doubts []string) {
	t := l.Teardown
	switch {
	case len(t.Gates) == 0 && !l.Startup.Complete():
		return nil, nil
	case len(t.Gates) == 0:
		return nil, []string{"teardown could not be watched: " + l.Unwatched}
	case t.Refused || !t.Gates.Find(deletionRequested).Passed():
		// Whatever is left was never properly asked to go.
		return nil, []string{"destroy did not take effect: " + t.Failure}
	}
	doubts = t.Leaks.Doubts()
	if leaks := t.Leaks.Leaks(); len(leaks) > 0 {
		faults = append(faults, "left in AWS: "+strings.Join(leaks, ", "))
	}
	unmet, unknown := t.Gates.open()
	switch {
	case t.Complete():
	case len(unmet) > 0:
		faults = append(faults, "teardown did not complete: "+blockers(unmet))
	default:
		doubts = append(doubts, "could not tell whether teardown completed: "+blockers(unknown))
	}
	if len(t.Leaks.With(aws.Gone)) == 0 && len(doubts)+len(faults) == 0 {
		doubts = append(doubts, "the leak check had nothing to check")
	}
	if t.Failure != "" {
		doubts = append(doubts, t.Failure)
	}
	return faults, doubts
}

// blockers names the first open gates. Later ones, and the checklist that sums them up, mostly follow from those.
func blockers(open Gates) string {
	if len(open) > 1 {
		open = slices.DeleteFunc(slices.Clone(open), func(g Gate) bool { return g.Stage == "done" })
	}
	var lines []string
	for _, gate := range open[:min(len(open), 3)] {
		lines = append(lines, gate.Name+": "+gate.Unmet)
	}
	return strings.Join(lines, "; ")
}

func (l Lifecycle) overLimits() (faults []string) {
	check := func(gates Gates, began time.Time) {
		for _, gate := range gates {
			if limit, set := l.Limits[gate.Name]; set && gate.Passed() && gate.At.Sub(began) > limit {
				faults = append(faults, fmt.Sprintf("%s took %s, over its limit of %s", gate.Name,
					gate.At.Sub(began).Round(time.Millisecond), limit))
			}
		}
	}
	check(l.Startup.Gates, l.Startup.Began())
	check(l.Teardown.Gates, l.Teardown.Began)
	return faults
}

// ParseLimits reads the user's limits, and refuses a gate that does not exist.
func ParseLimits(texts map[string]string) (map[string]time.Duration, error) {
	limits, names := map[string]time.Duration{}, gateNames()
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("aws.limits: there is no gate %q; there are %s", name, strings.Join(names, ", "))
		}
		limit, err := time.ParseDuration(texts[name])
		if err != nil || limit <= 0 {
			return nil, fmt.Errorf("aws.limits: %s: %q is not a duration: write it like 90s or 15m", name, texts[name])
		}
		limits[name] = limit
	}
	return limits, nil
}

func gateNames() (names []string) {
	nothing := evidence.NewSnapshot("", time.Time{})
	startup, teardown := Startup{Stream: release.Supported[len(release.Supported)-1]}, Teardown{}
	startup.Observe(nothing, nothing)
	teardown.Observe(nothing, []aws.Status{{Resource: aws.Resource{Kind: aws.TargetGroup}}}, time.Time{})
	for _, gate := range slices.Concat(startup.Gates, teardown.Gates) {
		names = append(names, gate.Name)
	}
	return names
}
