package spec

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/onsi/gomega/types"

	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// settleSigns is how many signs of life a window needs, however short it is.
const settleSigns = 5

// Once waits for the sign that the component has acted on the trigger, without which no judge gives a verdict. Choose
// something that the steps have changed, and that a faulty build does too.
func (r *Run) Once(ctx context.Context, sign string, subject any, matcher types.GomegaMatcher) {
	taken, _ := r.taken()
	if len(taken) == 0 {
		r.Must(errors.New("the case has no trigger: announce it with By"))
	}
	r.Must(r.watch.enter(verdict.Trigger))
	r.Must(r.until(ctx, fmt.Sprintf("the sign that %s", sign), func(ctx context.Context) error {
		l, err := see(ctx, subject, matcher)
		if err == nil && !l.matches {
			return errors.New(l.why)
		}
		return err
	}))
	r.noteSteps()
	r.acted.Store(true)
	r.reaction = min(time.Since(taken[len(taken)-1].at), time.Since(r.restarted))
}

func (r *Run) until(ctx context.Context, goal string, check func(context.Context) error) error {
	pace := wait.Pace{Interval: r.poll(), Log: func(line string) { r.session.logf("  %s", line) }}
	return wait.For(wait.WithPace(ctx, pace), goal, r.Timeouts.Rollout+10*r.window(), check)
}

// judge looks until decide says that it has seen enough. Each look comes after the signs of life that it is given.
func (r *Run) judge(ctx context.Context, expected string, decide func(context.Context, liveness.Signs) (bool, error)) {
	if r.noteSteps(); !r.acted.Load() {
		r.Must(errors.New("nothing shows that the component acted after the last step: call r.Once before the judge"))
	}
	r.usedSettle = true
	r.Stage(verdict.Observe, "%s", expected)
	r.acted.Store(true)
	r.Must(r.until(ctx, "the component to settle", func(ctx context.Context) error {
		if decided, err := decide(ctx, r.Signs()); decided || err != nil {
			return err
		}
		return errors.New("it is being watched")
	}))
}

// window is timers.settle, or longer for a component, or a machine, that has shown itself to be slow.
func (r *Run) window() time.Duration { return max(r.Timers.Settle, 2*r.reaction) }

// finished reports that the component has had its time. One that answers its probe may still be busy with the trigger
// on another worker, so a request of its own starts the window again, for up to four.
func (r *Run) finished(ctx context.Context, signs liveness.Signs, began time.Time) bool {
	// Asked without a pause, a component answers many times a window, so a short stop shows too.
	r.watch.monitor.Hurry()
	signs.Worth = min(signs.Worth, r.window()/2)
	last := began
	// On a real hub there is no audit log to ask.
	if requests, _ := r.Component.Requests(ctx); len(requests) > 0 && requests[len(requests)-1].At.After(began) {
		last = requests[len(requests)-1].At
	}
	return r.settled(signs, last, 1) || r.settled(signs, began, 4)
}

func (r *Run) settled(signs liveness.Signs, since time.Time, windows time.Duration) bool {
	alive := signs.Since(since)
	return alive.Time >= windows*r.window() && alive.Signs >= settleSigns
}

// Should judges that something is right. It is wrong if it is not so within timers.settle.
func (r *Run) Should(ctx context.Context, expected string, subject any, matcher types.GomegaMatcher) verdict.Finding {
	return r.follow(ctx, expected, subject, matcher, true)
}

// Stays judges that something is right, and remains so for timers.settle.
func (r *Run) Stays(ctx context.Context, expected string, subject any, matcher types.GomegaMatcher) verdict.Finding {
	return r.follow(ctx, expected, subject, matcher, false)
}

// follow looks until the matcher gives the decisive answer, or the component has had its time.
func (r *Run) follow(
	ctx context.Context, expected string, subject any, matcher types.GomegaMatcher, decisive bool,
) verdict.Finding {
	var last look
	began := time.Now()
	r.judge(ctx, expected, func(ctx context.Context, signs liveness.Signs) (_ bool, err error) {
		over := r.finished(ctx, signs, began)
		// A look that failed may have missed something, and a matcher's error is no answer.
		if last, err = see(ctx, subject, matcher); err != nil {
			return false, wait.Stop(err)
		}
		return last.matches == decisive || over, nil
	})
	if !last.secret {
		r.Saw(last.value)
	}
	if last.matches {
		return holds(expected, "The component acted on the trigger, and did as expected.")
	}
	return verdict.Finding{
		Verdict: verdict.Reproduced, Expected: expected, Actual: last.why,
		Reason: "The component acted on the trigger, and not as expected.",
	}
}

func holds(expected, reason string) verdict.Finding {
	return verdict.Finding{Verdict: verdict.NotReproduced, Expected: expected, Actual: expected, Reason: reason}
}
