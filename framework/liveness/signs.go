// Package liveness tells a component that chose to do nothing from one that could not act: it hangs, is stopped, has
// lost its API server, or runs on a machine that stalls.
package liveness

import (
	"slices"
	"time"
)

// Signs are the moments at which a component was seen to act.
type Signs struct {
	At []time.Time
	// Worth is the longest gap that a sign vouches for. Of a longer one, in which the component may have been stopped,
	// only a third of this counts.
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
			gap := at.Sub(start)
			if gap > s.Worth {
				gap = s.Worth / 3
			}
			alive.Time, alive.Signs, start = alive.Time+gap, alive.Signs+1, at
		}
	}
	return alive
}

// LongestGap is the longest time without a sign between two moments.
func (s Signs) LongestGap(start, end time.Time) (longest time.Duration) {
	for _, at := range append(slices.Clone(s.At), end) {
		if at.After(start) {
			longest, start = max(longest, at.Sub(start)), at
		}
	}
	return longest
}
