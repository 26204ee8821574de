package verification

import (
	"math"
	"slices"
	"time"
)

// Controls are those that held on the after side.
func (d Decision) Controls() (texts []string) {
	for _, r := range d.After.Results {
		for _, c := range r.Controls {
			if c.Held && !slices.Contains(texts, c.Text) {
				texts = append(texts, c.Text)
			}
		}
	}
	return texts
}

// LongestWatch is the longest that a run after was watched in true time, or zero if no result says.
func (d Decision) LongestWatch() (longest time.Duration) {
	for _, r := range d.After.Results {
		if r.Watched != nil && r.InTrueTime() {
			longest = max(longest, time.Duration(r.Watched.Seconds)*time.Second)
		}
	}
	return longest
}

// Missed is the share of runs, in percent, in which a fault would have to show for the runs after to find it 19 times
// in 20.
func (d Decision) Missed() int {
	return int(math.Ceil(100 * (1 - math.Pow(0.05, 1/float64(len(d.After.Results))))))
}
