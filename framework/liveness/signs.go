// Package liveness tells a component that chose to do nothing from one that could not act: it hangs, is stopped, has
// lost its API server, or runs on a machine that stalls.
package liveness

import "time"

// Signs are the moments at which a component was seen to act.
type Signs struct {
	At []time.Time
	// Worth is the most time that one sign vouches for.
	Worth time.Duration
}

// Span is time in which a component was alive, and the number of signs that show it.
type Span struct {
	Time  time.Duration
	Signs int
}

// Since is how much of the time after start the signs vouch for. A judge measures a quiet spell by this, not by the
// clock, which also runs while nothing can happen.
func (s Signs) Since(start time.Time) (alive Span) {
	for _, at := range s.At {
		if at.After(start) {
			alive.Time, alive.Signs, start = alive.Time+min(at.Sub(start), s.Worth), alive.Signs+1, at
		}
	}
	return alive
}
