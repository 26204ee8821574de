package page

import (
	"cmp"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// telling is a story as the page draws it.
type telling struct {
	Chapters []chapter `json:"chapters"`
	Judged   []string  `json:"judged,omitempty"`
	LeftOut  []string  `json:"leftOut,omitempty"`
}

// chapter is one step of a case, with what the component wrote from then on.
type chapter struct {
	Role role   `json:"role"`
	Text string `json:"text,omitempty"`
	// At is in seconds from the start of the case. An expectation has the time at which its window opened.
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

type write struct {
	At float64 `json:"at"`
	*verdict.Write
	// Idle marks an update that was accepted and changed nothing. Only a result with a story of its own can tell.
	Idle bool `json:"idle,omitempty"`
}

// tell gives one of a result's stories in chapters, with what the result made of them.
func tell(story verdict.Story, r verdict.Result) telling {
	var chapters []chapter
	// An expectation comes after the writes in its window, which it did not cause.
	var watched []chapter
	for _, event := range story.Events {
		if w := event.Write; w != nil {
			if chapters == nil {
				chapters = []chapter{{Role: start}}
			}
			last := &chapters[len(chapters)-1]
			idle := r.Story != nil && w.Code/100 == 2 && w.Changes == nil && (w.Verb == "update" || w.Verb == "patch")
			last.Writes = append(last.Writes, write{event.At, w, idle})
			continue
		}
		chapters, watched = append(chapters, watched...), nil
		next := chapter{Role: step, Text: event.Step, At: &event.At}
		switch event.Stage {
		case verdict.Observe:
			next.Role = expectation
			watched = []chapter{next}
		case verdict.Trigger:
			next.Role = trigger
			fallthrough
		default:
			chapters = append(chapters, next)
		}
	}
	return telling{decide(append(chapters, watched...), r), story.Judged, story.LeftOut}
}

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
