package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func stepAt(at float64, stage verdict.Stage, text string) verdict.Span {
	return verdict.Span{Chart: verdict.StoryChart + "x", Lane: verdict.StepsLane, Label: text, From: at, Stage: stage}
}

func writeAt(at float64, name string) verdict.Span {
	return verdict.Span{Chart: verdict.StoryChart + "x", Lane: name, Label: "patch pods/status (200)", From: at}
}

// retold gives each chapter as its role, its text, its answer and its writes.
func retold(r verdict.Result) string {
	story, _ := storyOf(r)
	var chapters []string
	for _, c := range story {
		line := strings.TrimSpace(fmt.Sprint(c.Role, " ", c.Text))
		if c.Met != nil {
			line += fmt.Sprint("=", *c.Met)
		}
		for _, w := range c.Writes {
			line += fmt.Sprintf(" %s×%d", w.Object, w.Times)
		}
		chapters = append(chapters, line)
	}
	return strings.Join(chapters, "; ")
}

func TestStories(t *testing.T) {
	found := func(v verdict.Verdict, expected string, spans ...verdict.Span) verdict.Result {
		return verdict.Result{Finding: verdict.Finding{Verdict: v, Expected: expected, Timeline: spans}}
	}
	push, judge := stepAt(1, verdict.Trigger, "push"), stepAt(2, verdict.Observe, "well")
	lazy := found(verdict.Inconclusive, "more", stepAt(1, "", "push"), stepAt(2, "", "well"), stepAt(3, "", "more"),
		stepAt(4, "", "poke"), writeAt(2.5, "a"), writeAt(4, "b"))
	lazy.Controls = []verdict.Control{{Text: "more"}}
	stopped := found(verdict.Inconclusive, "", stepAt(1, "", "push"), stepAt(2, "", "well"))
	stopped.Stage = verdict.Observe
	for want, r := range map[string]verdict.Result{
		"start a×1; trigger push b×2 c×1; expectation well=false": found(verdict.Reproduced, "well",
			writeAt(1, "a"), push, writeAt(1, "b"), judge, writeAt(2, "b"), writeAt(3, "c")),
		"trigger push a×1; expectation well=true; control more=false; step poke b×1": lazy,
		"trigger push; expectation well":                                             stopped,
		"trigger push; step watched: well; step end; expectation all=true": found(verdict.NotReproduced, "all",
			push, judge, stepAt(3, verdict.Teardown, "end")),
		"expectation all=false": found(verdict.Reproduced, "all", verdict.Span{Chart: "Hosts", Lane: "steps"}),
		"":                      found(verdict.Skipped, ""),
	} {
		if got := retold(r); got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
	for writes, want := range map[int]bool{verdict.MostWrites - 1: false, verdict.MostWrites: true} {
		loop := slices.Repeat([]verdict.Span{writeAt(1, "a")}, writes)
		if _, cut := storyOf(found(verdict.Reproduced, "well", loop...)); cut != want {
			t.Errorf("with %d writes, cut is %t", writes, cut)
		}
	}
}
