package engine

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/ocp-repro/ocp-repro/internal/paths"
)

// tally tells a person at a terminal how far a run has come.
type tally struct {
	out   io.Writer
	procs int
	// uncached has the parts that have yet to be compiled for the first time.
	uncached map[*part]bool

	mu           sync.Mutex
	jobs, builds work
}

// work is things of one kind that take about equally long.
type work struct {
	all, done, timed int
	took             time.Duration
}

func (w *work) add(took time.Duration) {
	if w.done++; took > 0 {
		w.timed, w.took = w.timed+1, w.took+took
	}
}

// each is the mean time of one. It is not known until one has been timed, unless none is left.
func (w work) each() (_ time.Duration, known bool) {
	return w.took / time.Duration(max(w.timed, 1)), w.timed > 0 || w.done == w.all
}

func newTally(parts []*part, procs int, out io.Writer) *tally {
	t := &tally{out: io.Discard, procs: procs, uncached: map[*part]bool{}}
	if file, isFile := out.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		t.out = out
	}
	programs := map[string]bool{}
	for _, p := range parts {
		t.jobs.all += len(p.batch.Jobs)
		if r := p.Revision; r != nil && r.Failure == nil {
			if program := r.build().Path; !programs[program] && !paths.Exists(program) {
				t.uncached[p], programs[program] = true, true
			}
		}
	}
	t.builds.all = len(t.uncached)
	return t
}

func (t *tally) compiled(p *part, took time.Duration) {
	if t.uncached[p] {
		t.add(&t.builds, took)
	}
}

// ended takes no time for a job that did not have to run.
func (t *tally) ended(took time.Duration) { t.add(&t.jobs, took) }

func (t *tally) add(to *work, took time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if to.add(took); took > 0 && t.jobs.done < t.jobs.all {
		fmt.Fprintln(t.out, t.line())
	}
}

func (t *tally) line() string {
	line := fmt.Sprintf("Progress: %d of %d jobs have run", t.jobs.done, t.jobs.all)
	if t.builds.all > 0 {
		line += fmt.Sprintf(", %d of %d builds are compiled", t.builds.done, t.builds.all)
	}
	job, jobKnown := t.jobs.each()
	build, buildKnown := t.builds.each()
	if !jobKnown || !buildKnown {
		return line
	}
	// The compiler works beside the jobs, and the last build's own come after it.
	rounds := (t.jobs.all - t.jobs.done + t.procs - 1) / t.procs
	left := max(time.Duration(rounds)*job, time.Duration(t.builds.all-t.builds.done)*build+job)
	return fmt.Sprintf("%s; about %s left", line, left.Round(time.Second))
}
