package page

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/internal/facts"
	"github.com/ocp-repro/ocp-repro/framework/release"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// byTodaysRules judges and files anew a result of an earlier release of the suite.
func byTodaysRules(r verdict.Result) verdict.Result {
	// The first release passed any verdict on a build that is not on record.
	passedUnplaced := r.Outcome == verdict.AsExpected && r.Expectation == verdict.UnknownVersion
	if r.Outcome == "" || passedUnplaced && r.Watched == nil {
		r.Outcome = verdict.ExpectKnown.Outcome(r.Verdict, verdict.Placement{
			Expectation: cmp.Or(r.Expectation, verdict.UnknownVersion), Gone: r.Expectation == verdict.Fixed,
		})
	}
	// Today a finished result of a real build has a version or a column.
	if c := r.Faulty(); r.Lab && r.Seconds > 0 && c.Digest != "" && c.Version+r.Column+r.Build == "" {
		r.Column = columnByCommand(r)
	}
	return r
}

var mceFlag = regexp.MustCompile(` --mce (\S+)`)

// columnByCommand files a result whose command is all that says which version its build was given.
func columnByCommand(r verdict.Result) string {
	released := strings.Contains(r.Command, " --release")
	flag := mceFlag.FindStringSubmatch(r.Command)
	if flag == nil {
		if released {
			return ""
		}
		return fmt.Sprintf("%s %.8s", r.FaultyComponent, strings.TrimPrefix(r.Faulty().Digest, "sha256:"))
	}
	if !released {
		return "MCE " + flag[1]
	}
	// A version that does not parse has no stream.
	mce, _ := release.ParseVersion(flag[1])
	version, _ := release.ParseVersion(r.Release)
	if stream, known := facts.StreamOfMCE(mce); known && stream == version.Stream() {
		return ""
	}
	return "MCE " + flag[1] + " on " + version.Stream().String()
}

// writeLabel is like "update widgets/status (200)".
var writeLabel = regexp.MustCompile(`^(\w+) [^/ ]+/?(\S*) \((\d+)\)$`)

// storyOfChart reads the chart that an earlier release stored in place of a story, and that has the steps and then the
// first 200 writes. It also gives the other charts.
func storyOfChart(r verdict.Result) (story verdict.Story, others []verdict.Span) {
	steps := 0
	for _, span := range r.Timeline {
		if span.Chart != "Writes of "+r.FaultyComponent {
			others = append(others, span)
			continue
		}
		event := verdict.Event{At: span.From}
		if parts := writeLabel.FindStringSubmatch(span.Label); span.Lane != "steps" && parts != nil {
			event.Write = &verdict.Write{Verb: parts[1], Subresource: parts[2]}
			event.Write.Kind, event.Write.Name, _ = strings.Cut(span.Lane, " ")
			event.Write.Code, _ = strconv.Atoi(parts[3])
		} else {
			event.Step, steps = span.Label, steps+1
		}
		story.Events = append(story.Events, event)
	}
	if steps > 0 && (story.Events[steps-1].Step == r.Expected || r.Stage == verdict.Observe) {
		story.Events[steps-1].Stage = verdict.Observe
	}
	if story.Events != nil {
		story.LeftOut = []string{"An earlier release made this result. It recorded no fields, and marked no trigger."}
	}
	if len(story.Events)-steps >= 200 {
		story.LeftOut = append(story.LeftOut, "It kept only the first 200 writes.")
	}
	slices.SortStableFunc(story.Events, func(a, b verdict.Event) int { return cmp.Compare(a.At, b.At) })
	return story, others
}
