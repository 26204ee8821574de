package plane

import (
	"errors"
	"testing"
	"time"
)

func TestALoopPausesUntilItsFirstPartIsDue(t *testing.T) {
	failure := errors.New("refused")
	for _, c := range []struct {
		err    error
		pause  time.Duration
		logged bool
	}{
		{ErrPending, retry, false},
		{PendingFor(time.Minute), time.Minute, false},
		{PendingFor(-time.Second), gather, false},
		{errors.Join(PendingFor(time.Minute), errors.Join(nil, PendingFor(time.Second))), time.Second, false},
		{errors.Join(PendingFor(time.Minute), failure), retry, true},
	} {
		if got, logged := pause(c.err), faults(c.err) != nil; got != c.pause || logged != c.logged {
			t.Errorf("%q: paused for %s and logged: %t; want %s and %t", c.err, got, logged, c.pause, c.logged)
		}
	}
}
