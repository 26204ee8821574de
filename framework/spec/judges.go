package spec

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// A subject is what Eventually takes too: a function of a context that returns a value and an error.

// settleSigns is how many signs of life a window needs, however short it is.
const settleSigns = 5

// look is one reading of a subject.
type look struct {
	value   any
	matches bool
	// why is the matcher's message if it does not match.
	why string
}

func see(ctx context.Context, subject any, matcher types.GomegaMatcher) (l look, err error) {
	read := reflect.ValueOf(subject)
	if read.Kind() != reflect.Func || read.Type().NumIn() != 1 || read.Type().NumOut() != 2 {
		return l, wait.Stop(fmt.Errorf("a subject is a func(context.Context) (T, error), not a %T", subject))
	}
	returned := read.Call([]reflect.Value{reflect.ValueOf(ctx)})
	if err, failed := returned[1].Interface().(error); failed {
		return l, err
	}
	l.value = returned[0].Interface()
	if l.matches, err = matcher.Match(l.value); isMistake(err) {
		return l, wait.Stop(err)
	} else if err == nil && !l.matches {
		l.why = brief(matcher.FailureMessage(l.value))
	}
	return l, err
}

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
	r.reaction = time.Since(taken[len(taken)-1].at)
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
		r.watch.monitor.Hurry()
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
	ctx context.Context,
	expected string,
	subject any,
	matcher types.GomegaMatcher,
	decisive bool,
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
	r.Saw(withoutSecrets(last.value))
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

func withoutSecrets(value any) any {
	switch value := value.(type) {
	case *corev1.Secret:
		return &corev1.Secret{ObjectMeta: value.ObjectMeta, Type: value.Type}
	case []client.Object:
		all := []any{}
		for _, object := range value {
			all = append(all, withoutSecrets(object))
		}
		return all
	}
	return value
}

// loopWrites is how often one object must be written for a component to be in a loop.
const loopWrites = 10

// ComesToRest judges that the component stops writing for twice timers.settle. It is in a hot loop if it has not
// after twice as long again, and has written one object ten times in the second half of that.
func (r *Run) ComesToRest(ctx context.Context) (f verdict.Finding) {
	const expected = "the component stops writing"
	began := time.Now()
	var halfway time.Time
	r.judge(ctx, expected, func(ctx context.Context, signs liveness.Signs) (bool, error) {
		writes, err := r.Component.Writes(ctx)
		if err != nil {
			return false, wait.Stop(err)
		}
		if halfway.IsZero() && r.settled(signs, began, 2) {
			halfway = time.Now()
		}
		last, busiest, counts := began, "", map[string]int{}
		for _, write := range writes {
			if write.At.After(last) {
				last = write.At
			}
			if !halfway.IsZero() && write.At.After(halfway) {
				if counts[write.Object()]++; counts[write.Object()] > counts[busiest] {
					busiest = write.Object()
				}
			}
		}
		if r.settled(signs, last, 2) {
			f = holds(
				expected,
				"The component acted on the trigger, and then wrote nothing while it answered its probe.",
			)
		} else if counts[busiest] >= loopWrites && r.settled(signs, halfway, 2) && !r.settled(signs, last, 1) {
			f = verdict.Finding{
				Verdict:  verdict.Reproduced,
				Expected: expected,
				Actual: fmt.Sprintf(
					"%d writes to %s in the last %s",
					counts[busiest],
					busiest,
					time.Since(halfway).Round(time.Second),
				),
				Reason: "Nothing else changed in that time, so the component keeps itself busy.",
			}
		}
		if f.Verdict != "" {
			r.Saw(writes)
		}
		return f.Verdict != "", nil
	})
	return f
}

var lastWords = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)

// KeepsRunning judges that the component survives a trigger, which ends with Once, and timers.settle after it.
// Anywhere else in a case, a crash is inconclusive.
func (r *Run) KeepsRunning(ctx context.Context, trigger func()) verdict.Finding {
	const expected = "the component keeps running"
	r.Must(r.watch.monitor.Await(ctx, time.Now(), r.Timeouts.Rollout))
	finding := attempt(context.Background(), func() verdict.Finding {
		trigger()
		began := time.Now()
		r.judge(ctx, expected, func(ctx context.Context, signs liveness.Signs) (bool, error) {
			return r.finished(ctx, signs, began), nil
		})
		return holds(expected, "The component acted on the trigger, and still answered its probe afterwards.")
	})
	// A crash has ended the case's context.
	after, cancel := context.WithTimeout(context.WithoutCancel(ctx), evidenceTimeout)
	defer cancel()
	crash, err := r.Component.Crash(after)
	if r.Must(err); crash == "" {
		return finding
	}
	r.judgedCrash = true
	summary, log, _ := strings.Cut(strings.TrimPrefix(crash, "in the lab, "), "\n")
	summary = strings.TrimSuffix(summary, "; its log ends:") + " " + lastWords.FindString(log)
	return verdict.Finding{Verdict: verdict.Reproduced, Expected: expected, Actual: brief(summary), Reason: crash}
}
