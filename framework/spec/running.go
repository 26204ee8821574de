package spec

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/liveness"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/framework/wait"
)

// loopWrites is how often one object must be written for a component to be in a loop.
const loopWrites = 10

// ComesToRest judges that the component stops writing for two windows. It is in a hot loop if it has not after four,
// and has written one object ten times in the last two.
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
		last := began
		if n := len(writes); n > 0 && writes[n-1].At.After(last) {
			last = writes[n-1].At
		}
		object, count := busiest(writes, halfway)
		// Each answer to the probe may bring a write or two of its own.
		ownDoing := count >= loopWrites && count > 3*signs.Since(halfway).Signs
		switch {
		case r.settled(signs, last, 2):
			f = holds(expected, "The component acted on the trigger, and then only answered its probe.")
		case !halfway.IsZero() && ownDoing && r.settled(signs, halfway, 2) && time.Since(last) < r.window():
			span := time.Since(halfway).Round(time.Second)
			f = verdict.Finding{
				Verdict: verdict.Reproduced, Expected: expected,
				Actual: fmt.Sprintf("%d writes to %s in the last %s", count, object, span),
				Reason: "Nothing else changed in that time, so the component keeps itself busy.",
			}
		default:
			return false, nil
		}
		r.Saw(writes)
		return true, nil
	})
	return f
}

// busiest is the object that was written most often after a time.
func busiest(writes []Request, after time.Time) (object string, count int) {
	counts := map[string]int{}
	for _, write := range writes {
		if write.At.After(after) {
			if counts[write.Object()]++; counts[write.Object()] > count {
				object, count = write.Object(), counts[write.Object()]
			}
		}
	}
	return object, count
}

var lastWords = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)

// stallIntervals is the gap between signs of life, in probes, after which a program may rightly exit: it has lost its
// lease.
const stallIntervals = 12

// KeepsRunning judges that the component survives a trigger, which ends with Once, and a window after it.
// Anywhere else in a case, a crash is inconclusive.
func (r *Run) KeepsRunning(ctx context.Context, trigger func()) verdict.Finding {
	const expected = "the component keeps running"
	r.Must(r.watch.monitor.Await(ctx, time.Now(), r.Timeouts.Rollout))
	r.Must(r.watch.enter(verdict.Trigger))
	alive := time.Now()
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
	if gap := r.Signs().LongestGap(alive, time.Now()); gap > stallIntervals*r.Timers.Probe {
		return verdict.Unknown("a stall of %s may have caused this: %s", gap.Round(time.Second), crash)
	}
	summary, log, _ := strings.Cut(strings.TrimPrefix(crash, "in the lab, "), "\n")
	summary = strings.TrimSuffix(summary, "; its log ends:") + " " + lastWords.FindString(log)
	return verdict.Finding{Verdict: verdict.Reproduced, Expected: expected, Actual: brief(summary), Reason: crash}
}
