// Package wait is the one way that the suite waits for a cluster.
package wait

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Pace is how often waits look, and where they say what they see.
type Pace struct {
	Interval time.Duration
	Log      func(line string)
}

type paceKey struct{}

// WithPace returns a context whose waits follow pace.
func WithPace(ctx context.Context, pace Pace) context.Context {
	return context.WithValue(ctx, paceKey{}, pace)
}

// Closely returns a context whose waits look four times as often. It is for a check that reads an object or two.
func Closely(ctx context.Context) context.Context {
	pace := paceOf(ctx)
	pace.Interval /= 4
	return WithPace(ctx, pace)
}

func paceOf(ctx context.Context) Pace {
	pace, _ := ctx.Value(paceKey{}).(Pace)
	if pace.Interval <= 0 {
		pace.Interval = 100 * time.Millisecond
	}
	if pace.Log == nil {
		pace.Log = func(string) {}
	}
	return pace
}

// Logf adds a line to the progress that the context's waits report.
func Logf(ctx context.Context, format string, args ...any) {
	paceOf(ctx).Log(fmt.Sprintf(format, args...))
}

type terminal struct{ error }

func (t terminal) Unwrap() error { return t.error }

// Stop marks a failure that waiting cannot mend.
func Stop(err error) error { return terminal{err} }

// Stopped reports an error that was marked with Stop.
func Stopped(err error) bool {
	_, stop := errors.AsType[terminal](err)
	return stop
}

// TimeoutError says what a wait was for and the last thing that it saw.
type TimeoutError struct {
	Goal  string
	After time.Duration
	Last  error
}

func (e *TimeoutError) Error() string {
	return fmt.Sprintf("timed out after %s waiting for %s; last saw: %v", e.After, e.Goal, e.Last)
}

// TimedOut reports whether a wait used up its own time, as opposed to being stopped or interrupted.
func TimedOut(err error) bool {
	_, ok := errors.AsType[*TimeoutError](err)
	return ok
}

// For calls check until it returns nil. Any other result is the reason why the goal is not met yet,
// and is logged when it changes. An error marked with Stop, or a denied request, ends the wait at once.
func For(ctx context.Context, goal string, timeout time.Duration, check func(context.Context) error) error {
	pace := paceOf(ctx)
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	tick := time.NewTicker(pace.Interval)
	defer tick.Stop()
	var last error
	for {
		err := check(limited)
		switch {
		case err == nil:
			return nil
		case last != nil && Expired(limited):
			// The deadline cut this look short, so the one before says more.
		case Stopped(err) || apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err):
			return fmt.Errorf("gave up waiting for %s: %w", goal, err)
		case last == nil || err.Error() != last.Error():
			pace.Log(fmt.Sprintf("waiting for %s: %v", goal, err))
			last = err
		}
		select {
		case <-tick.C:
		case <-limited.Done():
		}
		if ctx.Err() != nil {
			return fmt.Errorf("stopped waiting for %s (last saw: %s): %w", goal, last.Error(), context.Cause(ctx))
		}
		if limited.Err() != nil {
			return &TimeoutError{Goal: goal, After: timeout, Last: last}
		}
	}
}

// Expired reports that a check's time is up. That includes the moment before the context's timer fires, when clients
// already refuse to send.
func Expired(ctx context.Context) bool {
	deadline, limited := ctx.Deadline()
	return ctx.Err() != nil || limited && !time.Now().Before(deadline)
}
