// Package judging decides when a component has had its time. It knows no cluster, only looks and signs of life.
package judging

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

const (
	// leastSigns is how many signs of life a window needs, however short it is.
	leastSigns = 5
	// liveQuestions is how often the component is asked for a sign of life in the live window.
	liveQuestions = 60
	// mostStretch is how many short windows a busy component gets.
	mostStretch = 4
)

// Window is the time that one judge gives a component. It counts only while the component gives signs of life.
type Window struct {
	Monitor *liveness.Monitor
	// Short is enough for a verdict that is expected, and Live is what any other gets.
	Short, Live time.Duration
	Expected    func(verdict.Verdict) bool
	// Provisional is told when the short window has run out on a verdict that is not expected.
	Provisional func(verdict.Verdict)
	// LastWork is the time of the component's last request, other than for its probe or its lease.
	LastWork func(context.Context) time.Time
	// Patience is how much longer than its windows a judge may take, before it gives no verdict.
	Patience time.Duration

	announced []verdict.Verdict
	asked     time.Time
	// questions replaces liveQuestions.
	questions time.Duration
}

// Ruling is a verdict, and the time that it rests on.
type Ruling struct {
	Verdict verdict.Verdict
	// Waited is the window that ran out. It is zero for a verdict that rests on something seen.
	Waited time.Duration
}

// watch calls decide until that gives a verdict. Each look comes after the signs of life that it is given, so that no
// time counts in which nobody looked.
func (w *Window) watch(
	ctx context.Context, decide func(context.Context, liveness.Signs) (Ruling, error),
) (ruling Ruling, err error) {
	limit := w.Patience + 10*max(w.Short, w.Live)
	err = wait.For(ctx, "the component to settle", limit, func(ctx context.Context) (err error) {
		// A look that failed may have missed something, and a matcher's error is no answer.
		if ruling, err = decide(ctx, w.Monitor.Signs()); err != nil {
			return wait.Stop(err)
		} else if ruling.Verdict == "" {
			return errors.New("it is being watched")
		}
		return nil
	})
	return ruling, err
}

// rule gives v once time has run out for it, and the zero Ruling until then. short says whether the short window has.
func (w *Window) rule(v verdict.Verdict, short, live func() bool) Ruling {
	if w.Short < w.Live && !slices.Contains(w.announced, v) {
		if !short() {
			return Ruling{}
		} else if w.Expected(v) {
			return Ruling{v, w.Short}
		}
		w.announced = append(w.announced, v)
		w.Provisional(v)
	}
	if w.ask(w.long() / cmp.Or(w.questions, liveQuestions)); !live() {
		return Ruling{}
	}
	return Ruling{v, w.long()}
}

func (w *Window) long() time.Duration { return max(w.Short, w.Live) }

func (w *Window) ask(pause time.Duration) {
	if time.Since(w.asked) >= pause {
		w.asked = time.Now()
		w.Monitor.Hurry()
	}
}

// after is rule for a state that has lasted since a moment.
func (w *Window) after(ctx context.Context, signs liveness.Signs, since time.Time, v verdict.Verdict) Ruling {
	return w.rule(v, func() bool { return w.shortOver(ctx, signs, since) },
		func() bool { return lasted(vouching(signs, since, w.long()), since, w.long()) })
}

// shortOver starts the window again at each request, since a component that answers its probe may still be busy with
// the trigger on another worker.
func (w *Window) shortOver(ctx context.Context, signs liveness.Signs, since time.Time) bool {
	// Asked without a pause, a component answers many times a window, so a short stop shows too.
	w.ask(0)
	signs.Worth = min(signs.Worth, w.Short/2)
	if !lasted(signs, since, w.Short) {
		return false
	}
	return lasted(signs, since, mostStretch*w.Short) || lasted(signs, later(since, w.LastWork(ctx)), w.Short)
}

// vouching takes a gap for a stall if it is long both for the window and for this component.
func vouching(signs liveness.Signs, since time.Time, window time.Duration) liveness.Signs {
	var gaps []time.Duration
	for i := 1; i < len(signs.At); i++ {
		if signs.At[i].After(since) {
			gaps = append(gaps, signs.At[i].Sub(signs.At[i-1]))
		}
	}
	worth := 2 * window / liveQuestions
	if slices.Sort(gaps); gaps != nil {
		worth = max(worth, 2*gaps[len(gaps)/2])
	}
	signs.Worth = min(signs.Worth, window/2, worth)
	return signs
}

func lasted(signs liveness.Signs, since time.Time, window time.Duration) bool {
	alive := signs.Since(since)
	return alive.Time >= window && alive.Signs >= leastSigns
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
