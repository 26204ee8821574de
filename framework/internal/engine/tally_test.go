package engine

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestTheEstimateFollowsTheSlowerOfCompilingAndRunning(t *testing.T) {
	var out strings.Builder
	first, second := &part{}, &part{}
	progress := &tally{
		out: &out, procs: 2, jobs: work{all: 6}, builds: work{all: 2},
		uncached: map[*part]bool{first: true, second: true},
	}
	progress.compiled(&part{}, time.Second)
	progress.compiled(first, 5*time.Minute)
	progress.ended(0)
	progress.ended(10 * time.Second)
	progress.compiled(second, time.Minute)
	NewWithT(t).Expect(out.String()).To(Equal(`Progress: 0 of 6 jobs have run, 1 of 2 builds are compiled
Progress: 2 of 6 jobs have run, 1 of 2 builds are compiled; about 5m10s left
Progress: 2 of 6 jobs have run, 2 of 2 builds are compiled; about 20s left
`))
}
