// Package diagnosis points the judges at evidence that no run made: a must-gather, saved objects or a live cluster.
package diagnosis

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
)

// Cluster answers queries, from files or from an API server. It ignores label selectors.
type Cluster interface {
	// Collect takes a query without a namespace to mean every namespace that the evidence has.
	Collect(context.Context, ...evidence.Query) *evidence.Snapshot
	// Covers reports whether the evidence says that it has every object that the query asks for.
	Covers(evidence.Query) bool
	// Dated reports whether the time of collection is known, and not only a time that it came after.
	Dated() bool
}

// Evidence is one cluster at one time.
type Evidence struct {
	Cluster
	Name   string
	Timers config.Timers
	// Others are the other clusters that were given, such as a hub's guests. Run fills them in.
	Others []Cluster
	// Instances gives what EC2 says or said, and nothing if nobody asked it.
	Instances func(ctx context.Context, region string, infraIDs, instanceIDs []string) ([]aws.Instance, error)
}

// Diagnoser looks for one bug.
type Diagnoser struct {
	bug.Record
	// Kinds is all that it may ask for. Files of other kinds are never opened.
	Kinds    []evidence.Kind
	diagnose func(context.Context, Evidence) []Finding
}

var registry []*Diagnoser

// Register adds a bug to repro diagnose. The function returns at least one finding.
func Register(record []byte, kinds []evidence.Kind, diagnose func(context.Context, Evidence) []Finding) *Diagnoser {
	parsed, err := bug.Parse(record)
	if err != nil {
		panic(err)
	}
	registry = append(registry, &Diagnoser{parsed, kinds, diagnose})
	return registry[len(registry)-1]
}

// All returns the registered diagnosers by name.
func All() []*Diagnoser {
	return slices.SortedFunc(slices.Values(registry), func(a, b *Diagnoser) int { return cmp.Compare(a.Name, b.Name) })
}

// Kinds returns what some diagnosers read.
func Kinds(diagnosers []*Diagnoser) (kinds []evidence.Kind) {
	for _, d := range diagnosers {
		kinds = append(kinds, d.Kinds...)
	}
	return kinds
}

// Run looks for each bug in each cluster. The most urgent findings come first.
func Run(ctx context.Context, diagnosers []*Diagnoser, clusters []Evidence) []Finding {
	var all []Finding
	for _, d := range diagnosers {
		var findings []Finding
		for i, cluster := range clusters {
			for _, other := range slices.Concat(clusters[:i], clusters[i+1:]) {
				cluster.Others = append(cluster.Others, other.Cluster)
			}
			for _, f := range d.findings(ctx, cluster) {
				f.Bug, f.Cluster = d.Name, cluster.Name
				if f.Status == Present || f.Status == AtRisk {
					f.Remedy, f.Fixes = cmp.Or(f.Remedy, d.Workaround), fixes(d.Record, f.Fixes)
				}
				findings = append(findings, f)
			}
		}
		all = append(all, withoutNoise(findings)...)
	}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(slices.Index(urgency, a.Status)-slices.Index(urgency, b.Status),
			cmp.Compare(a.Bug, b.Bug), cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Subject, b.Subject))
	})
	return all
}

// withoutNoise takes one bug's findings. A hub and its guests each lack what the others have, which is no news when all
// were given.
func withoutNoise(findings []Finding) (kept []Finding) {
	covered := map[string]bool{}
	for _, f := range findings {
		for _, alias := range f.Aliases {
			covered[alias] = covered[alias] || alias != "" && !f.NotCovered
		}
	}
	said := slices.ContainsFunc(findings, func(f Finding) bool { return !f.NotCovered || f.Subject != "" })
	for _, f := range findings {
		given := slices.ContainsFunc(f.Aliases, func(alias string) bool { return covered[alias] })
		if !f.NotCovered || f.Subject != "" && !given || f.Subject == "" && !said {
			kept, said = append(kept, f), true
		}
	}
	return kept
}

// findings withdraws an absent that holds only if undated evidence was collected right after its last change.
func (d *Diagnoser) findings(ctx context.Context, e Evidence) []Finding {
	findings := d.supported(ctx, e)
	if e.Dated() {
		return findings
	}
	e.Cluster = anHourLater{e.Cluster}
	for _, later := range d.supported(ctx, e) {
		i := slices.IndexFunc(findings, func(f Finding) bool { return f.Subject == later.Subject })
		if i >= 0 && findings[i].Status == Absent && later.Status != Absent {
			findings[i] = Found(Unknown,
				"It depends on how long this state has lasted, and the evidence does not say when it was collected. "+
					"The Nodes' heartbeats would.")
			findings[i].Subject, findings[i].Objects, findings[i].Collect = later.Subject, later.Objects, []string{
				Command(evidence.Nodes),
			}
		}
	}
	return findings
}

type anHourLater struct{ Cluster }

func (c anHourLater) Collect(ctx context.Context, queries ...evidence.Query) *evidence.Snapshot {
	snapshot := c.Cluster.Collect(ctx, queries...)
	snapshot.Now = snapshot.Now.Add(time.Hour)
	return snapshot
}
