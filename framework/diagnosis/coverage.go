package diagnosis

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/evidence"
)

// RestingOn names what an absent needs in full, because one more such object could have shown the bug.
// With no query, the objects at hand are enough. An absent that never calls it needs all that its judge collected.
func (f Finding) RestingOn(queries ...evidence.Query) Finding {
	f.restsOn = append([]evidence.Query{}, queries...)
	return f
}

// supported runs the judge, and withdraws each absent that rests on more than the evidence covers.
func (d *Diagnoser) supported(ctx context.Context, e Evidence) []Finding {
	cluster := &recording{Cluster: e.Cluster}
	e.Cluster = cluster
	findings := d.diagnose(ctx, e)
	for i, f := range findings {
		if f.Status != Absent {
			continue
		}
		needed := f.restsOn
		if needed == nil {
			needed = cluster.asked
		}
		if gaps := slices.DeleteFunc(slices.Clone(needed), cluster.Covers); len(gaps) > 0 {
			findings[i] = f.withdrawn(gaps)
		}
	}
	return findings
}

func (f Finding) withdrawn(gaps []evidence.Query) Finding {
	var names, commands []string
	for _, q := range gaps {
		name := q.Kind.String() + " of every namespace"
		if q.Namespace != "" {
			name = q.Kind.String() + " of namespace " + q.Namespace
		}
		names, commands = append(names, name), append(commands, Command(q.Kind))
	}
	distinct := func(lines []string) []string { return slices.Compact(slices.Sorted(slices.Values(lines))) }
	return Finding{
		Status: Unknown, Subject: f.Subject, Aliases: f.Aliases, Collect: distinct(commands),
		Reason: fmt.Sprintf("What was collected does not show the bug, but it may lack %s, which could.",
			strings.Join(distinct(names), " and ")),
		// With nothing to judge in it, the evidence was collected for some other question.
		NotCovered: f.noSubjects,
	}
}

// recording keeps the queries that a judge makes.
type recording struct {
	Cluster
	asked []evidence.Query
}

func (r *recording) Collect(ctx context.Context, queries ...evidence.Query) *evidence.Snapshot {
	r.asked = append(r.asked, queries...)
	return r.Cluster.Collect(ctx, queries...)
}

// NoSubjects is the absent of a cluster that has none of the objects that the bug needs.
func NoSubjects(kind evidence.Kind, reason string) Finding {
	f := Found(Absent, "%s", reason).RestingOn(evidence.Query{Kind: kind})
	f.noSubjects = true
	return f
}

var placeholder = regexp.MustCompile(`xxx([-.]xxx){3}|xxxx([-:]xxxx){7}`)

// Obfuscated reports a name in which must-gather-clean has put the same placeholder for every address.
func Obfuscated(name string) bool { return placeholder.MatchString(name) }
