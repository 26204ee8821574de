package explore

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// confirmations is how many more runs must agree with a try before it is a finding.
const confirmations = 2

// Outcome is what a try showed, in the words that are printed.
type Outcome string

// The outcomes. The last four are findings, once they are confirmed.
const (
	Unchanged    Outcome = "the same verdict"
	Unfired      Outcome = "the fault did not fire"
	NoVerdict    Outcome = "no verdict"
	Unconfirmed  Outcome = "a change that did not repeat"
	OtherVerdict Outcome = "another verdict"
	FailsControl Outcome = "a control fails"
	Stalls       Outcome = "the component answers its probe, and never gets on"
	Panics       Outcome = "the component panics"
)

// IsFinding reports an outcome that differs from the clean run's.
func (o Outcome) IsFinding() bool {
	return slices.Contains([]Outcome{OtherVerdict, FailsControl, Stalls, Panics}, o)
}

func outcomeOf(r verdict.Result, clean verdict.Verdict) Outcome {
	switch {
	case slices.ContainsFunc(r.Faults, func(f verdict.Fault) bool { return f.Explored && !f.Fired }):
		if strings.Contains(r.Reason, "did not fire") {
			return Unfired
		}
	// The spec's own fault is in the way of this one.
	case slices.ContainsFunc(r.Faults, func(f verdict.Fault) bool { return !f.Fired }):
	case r.Verdict == clean:
		return Unchanged
	case r.Verdict.Conclusive():
		return OtherVerdict
	case r.FailsControl():
		return FailsControl
	case r.Stalled:
		return Stalls
	// A program may rightly exit at an error, to be started again.
	case r.Crashed && (strings.Contains(r.Reason, " panicked: ") || strings.Contains(r.Reason, "\npanic: ")):
		return Panics
	}
	return NoVerdict
}

// Try is one fault, and what came of it.
type Try struct {
	Fault   verdict.Fault
	Outcome Outcome
	Result  verdict.Result
	// Folder has its results, below the run's.
	Folder string
	Took   time.Duration
}

// Search tries faults until its time is up.
type Search struct {
	// Run runs the case with a fault, and stores the results in a folder. A thorough run waits for true time before it
	// gives another verdict than Clean.
	Run   func(folder string, fault verdict.Fault, thorough bool) (verdict.Result, error)
	Clean verdict.Verdict
	// Procs is how many tries run at once. As many runs again may be confirming.
	Procs int
	// Budget is the time after which no further try starts.
	Budget   time.Duration
	Progress io.Writer
}

// Folder, below the run's, has one for each try.
const Folder = "tries"

// Find returns the tries that were made, in the order of the faults. A confirmation mostly waits for true time, so
// the next tries go on beside it.
func (s Search) Find(ctx context.Context, faults []verdict.Fault) ([]Try, error) {
	began, tries, ended := time.Now(), make([]Try, len(faults)), 0
	var printing sync.Mutex
	tell := func(i int, try Try) {
		printing.Lock()
		defer printing.Unlock()
		if ctx.Err() == nil {
			tries[i], ended = try, ended+1
			fmt.Fprintf(
				s.Progress,
				"[%d of %d, %s left] %s: %s\n",
				ended,
				len(faults),
				max(
					s.Budget-time.Since(began),
					0,
				).Round(time.Second),
				report.Printable(try.Fault.String()),
				try.Outcome,
			)
		}
	}
	var confirming errgroup.Group
	trying, well := errgroup.WithContext(ctx)
	trying.SetLimit(s.Procs)
	confirming.SetLimit(max(s.Procs/confirmations, 1))
	for i, fault := range faults {
		trying.Go(func() error {
			if well.Err() != nil || i > 0 && time.Since(began) >= s.Budget {
				return nil
			}
			try, err := s.try(fmt.Sprintf("%s/%d", Folder, i+1), fault)
			if err == nil && try.Outcome.IsFinding() {
				confirming.Go(func() (err error) {
					if try.Outcome, err = s.confirm(try); err == nil {
						tell(i, try)
					}
					return err
				})
			} else if err == nil {
				tell(i, try)
			}
			return err
		})
	}
	err := errors.Join(trying.Wait(), confirming.Wait())
	return slices.DeleteFunc(tries, func(t Try) bool { return t.Outcome == "" }), err
}

func (s Search) try(folder string, fault verdict.Fault) (Try, error) {
	began := time.Now()
	result, err := s.Run(folder, fault, false)
	return Try{fault, outcomeOf(result, s.Clean), result, folder, time.Since(began)}, err
}

func (s Search) confirm(try Try) (Outcome, error) {
	var again errgroup.Group
	outcomes := make([]Outcome, confirmations)
	for i := range outcomes {
		again.Go(func() error {
			result, err := s.Run(fmt.Sprintf("%s-again-%d", try.Folder, i+1), try.Fault, true)
			outcomes[i] = outcomeOf(result, s.Clean)
			return err
		})
	}
	err := again.Wait()
	// A try has less patience than its confirmations, so one that stalled may only have been slow.
	if outcomes = slices.Compact(outcomes); len(outcomes) == 1 &&
		(outcomes[0] == try.Outcome || outcomes[0] == Unchanged && try.Outcome == Stalls) {
		return outcomes[0], err
	}
	return Unconfirmed, err
}
