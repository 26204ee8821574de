package story

import (
	"fmt"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

func step(text string) verdict.Event { return verdict.Event{Step: text, Stage: verdict.Trigger} }

// update takes FIELD, FROM and TO in threes.
func update(name string, code int, changes ...string) verdict.Event {
	w := &verdict.Write{Verb: "update", Object: verdict.Object{Kind: "Pod", Namespace: "ns", Name: name}, Code: code}
	for c := range slices.Chunk(changes, 3) {
		w.Changes = append(w.Changes, verdict.Change{Field: c[0], From: c[1], To: c[2]})
	}
	return verdict.Event{Write: w}
}

// told takes events a millisecond apart, and hands them over backwards.
func told(events ...verdict.Event) verdict.Story {
	var timed []Timed
	for i, e := range slices.Backward(events) {
		timed = append(timed, Timed{time.Time{}.Add(time.Duration(i) * time.Millisecond), e})
	}
	return New(time.Time{}, timed, []string{"Pod.v1 ns/a", "the message of Ready"}, nil)
}

func TestRepeatsFoldButNotAcrossAStepOrAnotherChange(t *testing.T) {
	NewWithT(t).Expect(Text(told(
		update("a", 200, "n", "", "1"), update("a", 409), update("a", 200, "n", "1", "2"), update("b", 200),
		update("a", 409), update("a", 200, "n", "2", "3"), update("a", 200, "m", "1", ""),
		update("a", 200, "n", "3", "4"), step("push"), update("a", 200, "n", "4", "5"), update("a", 200, "n", "5", "6"),
	))).To(Equal(` 0.00s  update Pod ns/a, 3 times
          n: (none) -> 3
 0.00s  update Pod ns/a: refused (409), 2 times
 0.00s  update Pod ns/b: no change
 0.01s  update Pod ns/a
          m: 1 -> (none)
 0.01s  update Pod ns/a
          n: 3 -> 4
 0.01s  == trigger: push
 0.01s  update Pod ns/a
          n: 4 -> 5
 0.01s  update Pod ns/a
          n: 5 -> 6
`))
}

func TestAFieldThatGoesBackAndForthShowsBothValues(t *testing.T) {
	there, back := update("a", 200, "n", "1", "2"), update("a", 200, "n", "2", "1")
	NewWithT(t).Expect(Text(told(there, back, there, back))).To(HaveSuffix("4 times\n          n: 1 -> 2\n"))
}

func TestAnExcerptKeepsTheFirstVersionTheFaultsAndTheJudgedField(t *testing.T) {
	g, wide, faulted := NewWithT(t), []string{}, update("b", 0)
	faulted.Write.Fault = verdict.Fail
	for i := range 20 {
		wide = append(wide, fmt.Sprint("spec.f", i), "", "x")
	}
	events := []verdict.Event{
		update("a", 200, append(wide, "spec.colour", "", "red")...),
		faulted,
		update("b", 200, wide...),
	}
	for i := range 10 {
		events = append(events, update("a", 200, fmt.Sprint("later", i), "", "x"))
	}
	whole := told(events...)
	text := Text(Excerpt(whole, "spec.colour is red"))
	for _, part := range []string{
		"spec.colour: (none) -> red", "and 13 more fields", "it was failed", "later9", "Other writes (4)",
	} {
		g.Expect(text).To(ContainSubstring(part))
	}
	g.Expect(text).NotTo(ContainSubstring("later2"))
	g.Expect(whole.Events[0].Write.Changes).To(HaveLen(21))
}

func TestStoriesPartAtADifferenceAndNotAtNoise(t *testing.T) {
	g := NewWithT(t)
	before := told(update("a", 200, "owner", "", "repro-0000aaaa", "x", "", "1"), update("a", 200, "passing", "", "1"),
		update("a", 200, "passing", "1", "2"), step("push"), update("a", 200, "readyTime", "", "1"))
	after := []verdict.Event{
		update("a", 200, "owner", "", "repro-0000bbbb"), update("a", 409), update("b", 200, "y", "", "1"),
		update("a", 200, "passing", "", "2"), step("push"), update("a", 200, "x", "", "1", "readyTime", "", "2"),
	}
	g.Expect(Compare(before, before)).To(BeNil())
	g.Expect(Compare(before, told(after...))).
		To(Equal(&Parting{"", []Difference{{"Pod a: passing", "1, then 2", "2"}}}))
	after = append(after, update("a", 200, "colour", "red", "blue"), step("a control"), update("a", 200, "z", "", "1"))
	g.Expect(Compare(before, told(after...))).
		To(Equal(&Parting{"push", []Difference{{"Pod a: colour", "nothing", "blue"}}}))
}
