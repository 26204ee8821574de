// Package diagnosis points the judges at evidence that no run made: a must-gather, saved objects or a live cluster.
package diagnosis

import (
	"cmp"
	"context"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/aws"
	"github.com/ocp-repro/ocp-repro/framework/bug"
	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// Cluster answers queries, from files or from an API server. It ignores label selectors.
type Cluster interface {
	// Collect takes a query without a namespace to mean every namespace that the evidence has.
	Collect(context.Context, ...evidence.Query) *evidence.Snapshot
	// Whole reports whether a kind is known in all namespaces. A must-gather has only the platform's.
	Whole(evidence.Kind) bool
}

// Evidence is one cluster at one time.
type Evidence struct {
	Cluster
	Name   string
	Timers config.Timers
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
		covering, uncovered := map[string]bool{}, map[string]int{}
		for _, cluster := range clusters {
			for _, f := range d.diagnose(ctx, cluster) {
				f.Bug, f.Cluster = d.Name, cluster.Name
				if f.Status == Present || f.Status == AtRisk {
					f.Remedy = cmp.Or(f.Remedy, d.Workaround)
				}
				if findings = append(findings, f); !f.NotCovered {
					covering[f.Cluster] = true
				} else if f.Subject != "" {
					uncovered[f.Cluster]++
				}
			}
		}
		// A hub and its guests each lack what the others have, which is no news when all were given.
		all = append(all, slices.DeleteFunc(findings, func(f Finding) bool {
			others := len(covering)
			if covering[f.Cluster] {
				others--
			}
			return f.NotCovered && others >= max(uncovered[f.Cluster], 1)
		})...)
	}
	slices.SortStableFunc(all, func(a, b Finding) int {
		return cmp.Or(slices.Index(urgency, a.Status)-slices.Index(urgency, b.Status),
			cmp.Compare(a.Bug, b.Bug), cmp.Compare(a.Cluster, b.Cluster), cmp.Compare(a.Subject, b.Subject))
	})
	return all
}
