package judging

import (
	"context"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Look reports whether things are right at this moment.
type Look func(context.Context) (right bool, err error)

// Should gives things a window to come right, and another to stay so.
func (w *Window) Should(ctx context.Context, look Look) (Ruling, error) {
	since, wasRight := time.Now(), false
	return w.watch(ctx, func(ctx context.Context, signs liveness.Signs) (Ruling, error) {
		right, err := look(ctx)
		switch {
		case err != nil:
			return Ruling{}, err
		case wasRight && !right:
			return Ruling{Verdict: verdict.Reproduced}, nil
		case !right:
			return w.after(ctx, signs, since, verdict.Reproduced), nil
		case !wasRight:
			since, wasRight = time.Now(), true
		}
		return w.after(ctx, signs, since, verdict.NotReproduced), nil
	})
}

// Stays needs things to be right all through a window.
func (w *Window) Stays(ctx context.Context, look Look) (Ruling, error) {
	since := time.Now()
	return w.watch(ctx, func(ctx context.Context, signs liveness.Signs) (Ruling, error) {
		if right, err := look(ctx); !right || err != nil {
			return Ruling{Verdict: verdict.Reproduced}, err
		}
		return w.after(ctx, signs, since, verdict.NotReproduced), nil
	})
}

// loopWrites is how often one object must be written for a component to be in a loop.
const loopWrites = 10

// Write is one of the component's.
type Write struct {
	At     time.Time
	Object string
}

// Loop is the object that was written most often in the last part of a watch.
type Loop struct {
	Object string
	Writes int
	Within time.Duration
}

// ComesToRest needs the writes to stop for two short windows, or for the live one. They are a loop if they have not
// after four short windows, or the live one, and one object has had ten in the second half of that.
func (w *Window) ComesToRest(
	ctx context.Context, writes func(context.Context) ([]Write, error),
) (ruling Ruling, loop Loop, err error) {
	began := time.Now()
	w.questions = 2 * leastSigns // Each answer excuses some writes, so more questions would hide a slow loop.
	ruling, err = w.watch(ctx, func(ctx context.Context, signs liveness.Signs) (Ruling, error) {
		all, err := writes(ctx)
		last := began
		if n := len(all); n > 0 {
			last = later(last, all[n-1].At)
		}
		live := vouching(signs, began, w.long())
		loops := func(signs liveness.Signs, window time.Duration) bool {
			halfway := time.Now().Add(-window / 2)
			loop = busiest(all, halfway)
			// Each answer to the probe may bring a write or two of its own.
			ownDoing := loop.Writes >= loopWrites && loop.Writes > 3*signs.Since(halfway).Signs
			return ownDoing && lasted(signs, began, window) && time.Since(last) < window/4
		}
		// Nothing hurries the probe in the short window, where its writes would count.
		if ruling := w.rule(verdict.NotReproduced, func() bool { return lasted(signs, last, 2*w.Short) },
			func() bool { return lasted(live, last, w.long()) }); ruling.Verdict != "" || err != nil {
			return ruling, err
		}
		return w.rule(verdict.Reproduced, func() bool { return loops(signs, 4*w.Short) },
			func() bool { return loops(live, w.long()) }), nil
	})
	return ruling, loop, err
}

func busiest(writes []Write, after time.Time) Loop {
	loop, counts := Loop{Within: time.Since(after).Round(time.Second)}, map[string]int{}
	for _, write := range writes {
		if write.At.After(after) {
			if counts[write.Object]++; counts[write.Object] > loop.Writes {
				loop.Object, loop.Writes = write.Object, counts[write.Object]
			}
		}
	}
	return loop
}

// Holds gives a control the live window to come right, and needs it to stay so for a moment in which the component
// is seen to work.
func (w *Window) Holds(ctx context.Context, look Look, moment time.Duration) (bool, error) {
	began := time.Now()
	var right time.Time
	ruling, err := w.watch(ctx, func(ctx context.Context, signs liveness.Signs) (Ruling, error) {
		matches, err := look(ctx)
		w.ask(w.long() / liveQuestions)
		switch {
		case matches && right.IsZero():
			right = time.Now()
		// Of two signs, the second answers a question that was asked after the control's steps.
		case matches && time.Since(right) >= moment && signs.Since(right).Signs >= 2:
			return Ruling{Verdict: verdict.NotReproduced}, err
		case !matches && (!right.IsZero() || lasted(vouching(signs, began, w.long()), began, w.long())):
			return Ruling{Verdict: verdict.Reproduced}, err
		}
		return Ruling{}, err
	})
	return ruling.Verdict == verdict.NotReproduced, err
}
