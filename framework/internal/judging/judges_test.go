package judging

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

const (
	yes, no  = verdict.Reproduced, verdict.NotReproduced
	s        = time.Second
	never    = time.Hour
	liveTime = 30 * s
)

type span struct{ from, to time.Duration }

// scene is a component on a fake clock. Its own times are of running, which stands still in a stall.
type scene struct {
	right  span
	stalls []span
	// writes is when it writes one object, every 50 ms unless a pause is given.
	writes span
	pause  time.Duration
	// chatty makes it request something all the time.
	chatty   bool
	expected verdict.Verdict
	// inTrueTime leaves no short window, and asks for a sign of life every 10 s.
	inTrueTime bool
}

type seen struct {
	Ruling
	err         error
	took        time.Duration
	provisional []verdict.Verdict
}

func (c scene) ran(elapsed time.Duration) time.Duration {
	ran := elapsed
	for _, stall := range c.stalls {
		ran -= max(min(elapsed, stall.to)-stall.from, 0)
	}
	return ran
}

func (c scene) judge(t *testing.T, judge string) (out seen) {
	synctest.Test(t, func(t *testing.T) {
		began, short, interval := time.Now(), s, s/2
		if c.inTrueTime {
			short, interval = liveTime, 10*s
		}
		probe := liveness.Probe{Name: "it", Ask: func(context.Context) (func(context.Context) error, error) {
			asked := c.ran(time.Since(began))
			return func(context.Context) error {
				if c.ran(time.Since(began)) < asked+10*time.Millisecond {
					return errors.New("no answer")
				}
				return nil
			}, nil
		}}
		monitor, ctx := liveness.Start(wait.WithPace(t.Context(), wait.Pace{Interval: s / 20}), interval, probe)
		defer monitor.Stop()
		monitor.Begin()
		w := &Window{
			Monitor: monitor, Short: short, Live: liveTime, Patience: time.Minute,
			Expected:    func(v verdict.Verdict) bool { return v == c.expected },
			Provisional: func(v verdict.Verdict) { out.provisional = append(out.provisional, v) },
			LastWork: func(context.Context) time.Time {
				return map[bool]time.Time{true: time.Now()}[c.chatty]
			},
		}
		look := func(context.Context) (bool, error) {
			ran := c.ran(time.Since(began))
			return c.right.from <= ran && ran < c.right.to, nil
		}
		switch judge {
		case "Should":
			out.Ruling, out.err = w.Should(ctx, look)
		case "Stays":
			out.Ruling, out.err = w.Stays(ctx, look)
		case "Control":
			var held bool
			held, out.err = w.Holds(ctx, look, s)
			out.Verdict = map[bool]verdict.Verdict{true: no, false: yes}[held]
		default:
			out.Ruling, _, out.err = w.ComesToRest(ctx, func(context.Context) (all []Write, _ error) {
				for at := c.writes.from; at < min(c.writes.to, time.Since(began)); at += cmp.Or(c.pause, s/20) {
					all = append(all, Write{began.Add(at), "widget"})
				}
				return all, nil
			})
		}
		out.took = time.Since(began)
	})
	return out
}

func TestEachJudgeWaitsAsLongAsItsVerdictNeeds(t *testing.T) {
	always, late, relapse := span{0, never}, span{10 * s, never}, span{0, 5 * s}
	first := func(v verdict.Verdict) []verdict.Verdict { return []verdict.Verdict{v} }
	for name, c := range map[string]struct {
		judge string
		scene
		want        verdict.Verdict
		took        time.Duration
		provisional []verdict.Verdict
	}{
		"a fix on record":    {"Should", scene{right: always, expected: no}, no, s, nil},
		"a bug on record":    {"Should", scene{expected: yes}, yes, s, nil},
		"a new fix":          {"Should", scene{right: always, expected: yes}, no, liveTime, first(no)},
		"a new bug":          {"Should", scene{expected: no}, yes, liveTime, first(yes)},
		"a slow fix":         {"Should", scene{right: late, expected: no}, no, 11 * s, first(yes)},
		"a slow new fix":     {"Should", scene{right: late}, no, 40 * s, []verdict.Verdict{yes, no}},
		"a relapse":          {"Should", scene{right: relapse}, yes, 5 * s, first(no)},
		"a quick relapse":    {"Should", scene{right: span{0, s / 2}, expected: no}, yes, s / 2, nil},
		"a busy one":         {"Should", scene{right: always, expected: no, chatty: true}, no, 4 * s, nil},
		"a busy one, live":   {"Should", scene{right: always, chatty: true, inTrueTime: true}, no, liveTime, nil},
		"a busy bug, live":   {"Should", scene{chatty: true, inTrueTime: true}, yes, liveTime, nil},
		"true time":          {"Should", scene{right: relapse, expected: no, inTrueTime: true}, yes, 5 * s, nil},
		"a stall":            {"Should", scene{expected: yes, stalls: []span{{s / 2, 8 * s}}}, yes, 17 * s / 2, nil},
		"seen at once":       {"Stays", scene{right: late}, yes, 0, nil},
		"staying, on record": {"Stays", scene{right: always, expected: no}, no, s, nil},
		"staying, unplaced":  {"Stays", scene{right: always}, no, liveTime, first(no)},
		"a late symptom":     {"Stays", scene{right: span{0, 25 * s}}, yes, 25 * s, first(no)},
		"a slow control":     {"Control", scene{right: late}, no, 11 * s, nil},
		"a failed control":   {"Control", scene{}, yes, liveTime, nil},
		"a brief control":    {"Control", scene{right: span{0, s / 2}}, yes, s / 2, nil},
		"rest":               {"Rest", scene{expected: no}, no, 2500 * s / 1000, nil},
		"a loop":             {"Rest", scene{writes: always, expected: yes}, yes, 4 * s, nil},
		"a new loop":         {"Rest", scene{writes: always, expected: no}, yes, liveTime, first(yes)},
		"a long burst":       {"Rest", scene{writes: span{0, 10 * s}, expected: no}, no, 12 * s, first(yes)},
		"a late loop":        {"Rest", scene{writes: late}, yes, liveTime, []verdict.Verdict{no, yes}},
		"a slow loop":        {"Rest", scene{writes: always, pause: s / 2, inTrueTime: true}, yes, liveTime, nil},
		"rest, live":         {"Rest", scene{inTrueTime: true}, no, liveTime, nil},
	} {
		g, got := NewWithT(t), c.scene.judge(t, c.judge)
		g.Expect(got.Verdict, got.err).To(Equal(c.want), name)
		g.Expect(got.took).To(BeNumerically("~", c.took, c.took/20+s/2), name)
		g.Expect(got.provisional).To(Equal(c.provisional), name)
	}
}

func TestAComponentThatStopsGetsNoVerdict(t *testing.T) {
	for _, judge := range []string{"Should", "Stays", "Rest"} {
		got := scene{right: span{0, never}, expected: no, stalls: []span{{s / 2, never}}}.judge(t, judge)
		NewWithT(t).Expect(got.err).To(MatchError(ContainSubstring("no sign of life")), judge)
	}
}

// A sign cannot show a stall of under a second, so the component's own time ends a little before the window does.
func TestNoScheduleOfDelaysAndStallsGivesTheWrongVerdict(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 20))
	upTo := func(most time.Duration) time.Duration { return time.Duration(random.Int64N(int64(most))) }
	judged := map[verdict.Verdict]int{}
	for i := range 150 {
		c, moment := scene{chatty: random.IntN(2) == 0, inTrueTime: random.IntN(2) == 0}, upTo(25*s)
		for at := time.Duration(0); len(c.stalls) < i%5; at = c.stalls[len(c.stalls)-1].to {
			from := at + upTo(8*s)
			c.stalls = append(c.stalls, span{from, from + upTo([]time.Duration{2 * s, 20 * s}[random.IntN(2)])})
		}
		judge, want := "Should", yes
		switch i % 3 {
		case 0:
			c.right, want = span{moment, never}, no
		case 1:
			c.right = span{upTo(moment), moment}
		case 2:
			judge, c.right = "Stays", span{0, moment}
		}
		// The record may expect the right verdict or nothing. In true time it may expect the wrong one too.
		choices := []verdict.Verdict{"", want, yes, no}
		if c.expected = choices[random.IntN(2)]; c.inTrueTime {
			c.expected = choices[random.IntN(4)]
		}
		got := c.judge(t, judge)
		if judged[got.Verdict]++; got.err == nil && got.Verdict != want {
			t.Errorf("%s gave %s of %+v", judge, got.Verdict, c)
		}
	}
	NewWithT(t).Expect(min(judged[yes], judged[no])).To(BeNumerically(">", 30), "too few verdicts")
}
