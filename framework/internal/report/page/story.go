package page

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// chapter is one step of a case, with what the component wrote from then on.
type chapter struct {
	Role role   `json:"role"`
	Text string `json:"text,omitempty"`
	// At is in seconds from the start of the case. An expectation has the time at which its window closed.
	At *float64 `json:"at,omitempty"`
	// Met is nil for anything that was not decided.
	Met    *bool   `json:"met,omitempty"`
	Actual string  `json:"actual,omitempty"`
	Writes []write `json:"writes,omitempty"`
}

type role string

const (
	// start holds the writes that no step caused.
	start       role = "start"
	step        role = "step"
	trigger     role = "trigger"
	expectation role = "expectation"
	control     role = "control"
)

// write is a request, and how many times in a row it was made.
type write struct {
	At     float64 `json:"at"`
	Object string  `json:"object"`
	// Action is a verb, and the subresource if there is one.
	Action  string `json:"action"`
	Code    string `json:"code"`
	Times   int    `json:"times"`
	Refused bool   `json:"refused,omitempty"`
}

func inStory(span verdict.Span) bool { return strings.HasPrefix(span.Chart, verdict.StoryChart) }

func isStep(span verdict.Span) bool { return span.Lane == verdict.StepsLane }

// storyOf tells a result in order. It also says whether writes are missing from the end.
func storyOf(r verdict.Result) (story []chapter, cut bool) {
	spans := slices.DeleteFunc(slices.Clone(r.Timeline), func(span verdict.Span) bool { return !inStory(span) })
	stageSteps(spans, r)
	// Times are rounded, so a tie goes by the stored order.
	slices.SortStableFunc(spans, func(a, b verdict.Span) int { return cmp.Compare(a.From, b.From) })
	var t teller
	writes := 0
	for _, span := range spans {
		if isStep(span) {
			t.step(span)
		} else {
			t.write(span)
			writes++
		}
	}
	t.flush()
	return decide(t.story, r), writes >= verdict.MostWrites
}

// stageSteps gives stages to the steps of a result that stored none. It had the trigger, a judge, and then controls.
func stageSteps(spans []verdict.Span, r verdict.Result) {
	stage := verdict.Trigger
	startsControl := func(i int) bool {
		return i < len(spans) && isStep(spans[i]) &&
			slices.ContainsFunc(r.Controls, func(c verdict.Control) bool { return c.Text == spans[i].Label })
	}
	for i, span := range spans {
		switch {
		case !isStep(span) || span.Stage != "":
			continue
		case startsControl(i):
			stage = verdict.Controls
		case stage == verdict.Controls:
		case span.Label == r.Expected, startsControl(i + 1),
			r.Stage == verdict.Observe && !slices.ContainsFunc(spans[i+1:], isStep):
			stage = verdict.Observe
		}
		spans[i].Stage = stage
	}
}

type teller struct {
	story []chapter
	// watched is an expectation whose window is open. It comes after the writes in that window, which it did not cause.
	watched *chapter
}

func (t *teller) step(span verdict.Span) {
	t.flush()
	switch next := (chapter{Role: step, Text: span.Label, At: &span.From}); span.Stage {
	case verdict.Observe:
		t.watched = &chapter{Role: expectation, Text: span.Label, At: &span.To}
	case verdict.Trigger:
		next.Role = trigger
		fallthrough
	default:
		t.story = append(t.story, next)
	}
}

func (t *teller) flush() {
	if t.watched != nil {
		t.story, t.watched = append(t.story, *t.watched), nil
	}
}

func (t *teller) write(span verdict.Span) {
	if t.story == nil {
		t.story = []chapter{{Role: start}}
	}
	c := &t.story[len(t.story)-1]
	w := write{At: span.From, Object: span.Lane, Action: span.Label, Times: 1, Refused: span.Symptom}
	if parts := writeLabel.FindStringSubmatch(span.Label); parts != nil {
		w.Action, w.Code = strings.TrimSpace(parts[1]+" "+parts[2]), parts[3]
	}
	n := len(c.Writes) - 1
	if n >= 0 && c.Writes[n].Object == w.Object && c.Writes[n].Action == w.Action && c.Writes[n].Code == w.Code {
		c.Writes[n].Times++
	} else {
		c.Writes = append(c.Writes, w)
	}
}

// writeLabel is like "update widgets/status (200)".
var writeLabel = regexp.MustCompile(`^(\w+) [^/ ]+/?(\S*) \((\d+)\)$`)

// decide puts the finding before the controls, and gives each of those its answer.
func decide(story []chapter, r verdict.Result) []chapter {
	end := len(story)
	for _, checked := range r.Controls {
		i := slices.IndexFunc(story, func(c chapter) bool { return c.Role == step && c.Text == checked.Text })
		if i < 0 {
			i, story = len(story), append(story, chapter{Text: checked.Text})
		}
		story[i].Role, story[i].Met, story[i].Actual = control, &checked.Held, checked.Actual
		end = min(end, i)
	}
	for i := range story {
		// A result has the answer of its last judge only.
		if story[i].Role == expectation && i != end-1 {
			story[i].Role, story[i].Text = step, "watched: "+story[i].Text
		}
	}
	if end == 0 || story[end-1].Role != expectation {
		if r.Expected == "" || r.FailsControl() {
			return story
		}
		story, end = slices.Insert(story, end, chapter{Role: expectation}), end+1
	}
	judged := &story[end-1]
	if r.FailsControl() { // Controls follow a judge that found no symptom, and the finding is then the control's.
		judged.Met = new(true)
		return story
	}
	judged.Text, judged.Actual = cmp.Or(r.Expected, judged.Text), r.Actual
	if r.Verdict.Conclusive() {
		judged.Met = new(r.Verdict == verdict.NotReproduced)
	}
	return story
}
