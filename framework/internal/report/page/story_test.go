package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func stepOf(stage verdict.Stage, text string) verdict.Event {
	return verdict.Event{Step: text, Stage: stage}
}

func writeTo(name string) verdict.Event {
	return verdict.Event{
		Write: &verdict.Write{Verb: "patch", Object: verdict.Object{Kind: "Pod", Name: name}, Code: 200},
	}
}

// retold gives each chapter as its role, its text, its answer and its writes.
func retold(story telling) string {
	var chapters []string
	for _, c := range story.Chapters {
		line := strings.TrimSpace(fmt.Sprint(c.Role, " ", c.Text))
		if c.Met != nil {
			line += fmt.Sprint("=", *c.Met)
		}
		for _, w := range c.Writes {
			line += " >" + w.Name
		}
		chapters = append(chapters, line)
	}
	return strings.Join(chapters, "; ")
}

func TestStories(t *testing.T) {
	found := func(v verdict.Verdict, expected string, events ...verdict.Event) verdict.Result {
		return verdict.Result{
			Finding: verdict.Finding{Verdict: v, Expected: expected}, Story: &verdict.Story{Events: events},
		}
	}
	push, judge := stepOf(verdict.Trigger, "push"), stepOf(verdict.Observe, "well")
	lazy := found(verdict.Inconclusive, "more", push, judge, writeTo("a"), stepOf(verdict.Controls, "more"),
		stepOf(verdict.Controls, "poke"), writeTo("b"))
	lazy.Controls = []verdict.Control{{Text: "more"}}
	for want, r := range map[string]verdict.Result{
		"start >a; trigger push >b >c; expectation well=false": found(verdict.Reproduced, "well",
			writeTo("a"), push, writeTo("b"), judge, writeTo("c")),
		"trigger push >a; expectation well=true; control more=false; step poke >b": lazy,
		"trigger push; expectation well": found(
			verdict.Inconclusive, "", push, judge),
		"trigger push; step watched: well; step end; expectation all=true": found(verdict.NotReproduced, "all",
			push, judge, stepOf(verdict.Teardown, "end")),
		"expectation all=false": found(verdict.Reproduced, "all"),
		"":                      found(verdict.Skipped, ""),
	} {
		if got := retold(detailOf(r).Story); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
}

func TestAnEarlierReleasesChartIsToldAsAStory(t *testing.T) {
	span := func(at float64, lane, label string) verdict.Span {
		return verdict.Span{Chart: "Writes of hive", Lane: lane, Label: label, From: at}
	}
	patch, picture := span(1, "pods a", "patch pods/status (409)"), verdict.Span{Chart: "Hosts", Lane: "steps"}
	r := verdict.Result{FaultyComponent: "hive", Finding: verdict.Finding{
		Verdict:  verdict.Inconclusive,
		Timeline: []verdict.Span{span(1, "steps", "push"), span(2, "steps", "well"), picture, patch},
	}, Stage: verdict.Observe}
	d := detailOf(r)
	equal(t, []string{retold(d.Story)}, []string{"step push >a; expectation well"})
	equal(t, d.Timeline, []verdict.Span{picture})
	w := d.Story.Chapters[0].Writes[0]
	equal(t, []string{w.Verb, w.Kind, w.Subresource, fmt.Sprint(w.Code)}, []string{"patch", "pods", "status", "409"})

	for writes, notes := range map[int]int{199: 1, 200: 2} {
		r.Timeline = slices.Repeat([]verdict.Span{patch}, writes)
		if got := detailOf(r).Story.LeftOut; len(got) != notes {
			t.Errorf("of %d writes, it says %q", writes, got)
		}
	}
}
