package spec

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/onsi/gomega/types"

	"github.com/ocp-repro/ocp-repro/framework/internal/judging"
	"github.com/ocp-repro/ocp-repro/framework/internal/trial"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// ComesToRest judges that the component stops writing. It is in a hot loop if it goes on writing one object.
func (r *Run) ComesToRest(ctx context.Context) verdict.Finding {
	if object := r.trial.Watch.Monitor.CausedWrites(); object != "" {
		return verdict.Unknown("ComesToRest cannot tell a loop from the writes to %s that answer the probe", object)
	}
	var requests []Request
	var loop judging.Loop
	writes := func(ctx context.Context) (all []judging.Write, err error) {
		requests, err = r.Component.Writes(ctx)
		for _, request := range requests {
			all = append(all, judging.Write{At: request.At, Object: request.Object()})
		}
		return all, err
	}
	finding := r.judge(ctx, "the component stops writing",
		func(ctx context.Context, w *judging.Window) (ruling judging.Ruling, err error) {
			ruling, loop, err = w.ComesToRest(ctx, writes)
			return ruling, err
		})
	r.Saw(requests)
	r.trial.Subjects = nil // The story's last writes show the loop.
	finding.Actual = fmt.Sprintf("%d writes to %s in the last %s, and there should be none", loop.Writes, loop.Object,
		loop.Within)
	if finding.Verdict == verdict.NotReproduced {
		finding.Actual = fmt.Sprintf("it made %d writes in all, and then stopped, as it should", len(requests))
	}
	return finding
}

var lastWords = regexp.MustCompile(`(?m)^(panic|fatal error): .*`)

// stallIntervals is the gap between signs of life, in probes, after which a program may rightly exit: it has lost its
// lease.
const stallIntervals = 12

// KeepsRunning judges that the component survives a trigger, which ends with Once, and a window after it. The
// matchers take the end of its log, and tell the reported crash from another. Any other crash is inconclusive.
func (r *Run) KeepsRunning(ctx context.Context, trigger func(), reported ...types.GomegaMatcher) verdict.Finding {
	const expected = "the component keeps running"
	r.Must(r.trial.Watch.Monitor.Await(ctx, time.Now(), r.Timeouts.Rollout))
	r.Must(r.trial.Watch.Enter(verdict.Trigger))
	alive := time.Now()
	finding := trial.Attempt(context.Background(), func() verdict.Finding {
		trigger()
		finding := r.judge(ctx, expected, func(ctx context.Context, w *judging.Window) (judging.Ruling, error) {
			return w.Stays(ctx, func(context.Context) (bool, error) { return true, nil })
		})
		finding.Actual = "the real " + r.trial.Record.Component + " still answers its probe, as it should"
		return finding
	})
	// A crash has ended the case's context.
	after, cancel := context.WithTimeout(context.WithoutCancel(ctx), trial.EvidenceTimeout)
	defer cancel()
	crash, err := r.Component.Crash(after)
	if r.Must(err); crash == "" {
		return finding
	}
	log, err := r.Component.Log(after)
	r.Must(err)
	for _, matcher := range reported {
		if matches, err := matcher.Match(crash + "\n" + log); !matches || err != nil {
			r.Must(err)
			r.trial.OtherCrash = true
			return verdict.Unknown("this is not the reported crash: %s", crash)
		}
	}
	r.trial.JudgedCrash = true
	if r.restarted.After(alive) { // It gives no sign while the spec restarts it, and has no lease to lose then.
		alive = r.restarted
	}
	if gap := r.Signs().LongestGap(alive, time.Now()); gap > stallIntervals*r.Timers.Probe {
		return verdict.Unknown("a stall of %s may have caused this: %s", gap.Round(time.Second), crash)
	}
	summary, end, _ := strings.Cut(strings.TrimPrefix(crash, "in the lab, "), "\n")
	summary = strings.TrimSuffix(summary, "; its log ends:") + " " + lastWords.FindString(end)
	r.trial.Judged, r.trial.Waited = true, 0
	return verdict.Finding{
		Verdict: verdict.Reproduced, Expected: expected, Actual: brief(summary), Reason: r.cause() + "\n" + crash,
	}
}
