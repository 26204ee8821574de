// Package bisect finds the first of some ordered builds whose verdict differs from that of the oldest.
package bisect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
	"github.com/ocp-repro/ocp-repro/internal/jsonfile"
)

// NoVerdict is the error of a build that cannot be made, or whose runs give no one verdict. The search steps round it.
type NoVerdict struct{ error }

// Skip makes an error a NoVerdict.
func Skip(err error) error { return NoVerdict{err} }

func (n NoVerdict) Unwrap() error { return n.error }

// ErrEndsAgree says that there is nothing to find.
var ErrEndsAgree = errors.New("the ends agree")

// Search is one bisection. Builds are known by their index.
type Search struct {
	// Names has at least two, oldest first.
	Names []string
	// Run gives the one verdict of some runs of a build.
	Run func(ctx context.Context, build, runs int) (verdict.Verdict, error)
	// Pick chooses a build between two, of which at least one is not skipped.
	Pick func(older, newer int, skipped []int) int
	// Repeat is how often the two builds that decide are run again.
	Repeat int
	// Journal is a file that holds the verdicts so far, and is removed at the end.
	Journal  string
	Progress io.Writer
}

// Answer says that the verdict changes after Older, and at Newer at the latest. Any builds between them were skipped.
type Answer struct {
	Older, Newer int
	From, To     verdict.Verdict
	// Skipped says why of each build that gave no verdict.
	Skipped map[int]error
}

// Middle is a Pick that takes the middle one of those that are not skipped.
func Middle(older, newer int, skipped []int) int {
	var open []int
	for build := older + 1; build < newer; build++ {
		if !slices.Contains(skipped, build) {
			open = append(open, build)
		}
	}
	return open[len(open)/2]
}

// journal has verdicts by build. A skip is not in it, since its cause may pass.
type journal = map[int]verdict.Verdict

// Find searches, or goes on with a search that broke off.
func (s Search) Find(ctx context.Context) (a Answer, err error) {
	known, err := jsonfile.Read[journal](s.Journal)
	if err == nil {
		fmt.Fprintf(s.Progress, "Resuming, with the verdicts of %d builds from %s\n", len(known), s.Journal)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return a, fmt.Errorf("%w: remove it to start again", err)
	}
	a = Answer{Newer: len(s.Names) - 1, Skipped: map[int]error{}}
	if a.From, err = s.verdictOf(ctx, known, a.Older); err != nil {
		return a, fmt.Errorf("the older end, %s: %w", s.Names[a.Older], err)
	}
	if a.To, err = s.verdictOf(ctx, known, a.Newer); err != nil {
		return a, fmt.Errorf("the newer end, %s: %w", s.Names[a.Newer], err)
	}
	if a.From == a.To {
		return a, errors.Join(fmt.Errorf("%w: both are %s, so choose one from further away", ErrEndsAgree, a.From),
			os.Remove(s.Journal))
	}
	for _, build := range slices.Sorted(maps.Keys(known)) {
		a.narrow(build, known[build])
	}
	for a.open() > 0 {
		build := s.Pick(a.Older, a.Newer, a.skippedBetween())
		fmt.Fprintf(s.Progress, "\nBuilds left between the two: %d\n", a.open())
		found, err := s.verdictOf(ctx, known, build)
		if _, skip := errors.AsType[NoVerdict](err); skip && ctx.Err() == nil {
			fmt.Fprintf(s.Progress, "Skipping %s: %s\n", s.Names[build], report.Printable(err.Error()))
			a.Skipped[build] = err
		} else if err != nil {
			return a, err
		} else {
			a.narrow(build, found)
		}
	}
	return a, s.confirm(ctx, a)
}

func (s Search) verdictOf(ctx context.Context, known journal, build int) (verdict.Verdict, error) {
	if found := known[build]; found.Conclusive() {
		return found, nil
	}
	found, err := s.Run(ctx, build, 1)
	if err != nil {
		return found, err
	}
	return found, jsonfile.Update(s.Journal, func(stored *journal) error {
		if *stored == nil {
			*stored = journal{}
		}
		(*stored)[build] = found
		return nil
	})
}

// confirm never goes by the journal, so neither one odd run nor a build that has changed since can give a wrong answer.
func (s Search) confirm(ctx context.Context, a Answer) error {
	for i, build := range []int{a.Older, a.Newer} {
		was := []verdict.Verdict{a.From, a.To}[i]
		found, err := s.Run(ctx, build, s.Repeat)
		if err == nil && found != was {
			err = fmt.Errorf("%w: it was %s, and is now %s", ErrUnstable, was, found)
		}
		if errors.Is(err, ErrUnstable) {
			err = errors.Join(err, os.Remove(s.Journal))
		}
		if err != nil {
			return fmt.Errorf("repeating %s: %w", s.Names[build], err)
		}
	}
	return os.Remove(s.Journal)
}

// ErrUnstable is for a build whose runs disagree. Any step of the search may then have been wrong.
var ErrUnstable = errors.New("its verdict is not stable")

func (a *Answer) narrow(build int, found verdict.Verdict) {
	switch {
	case build <= a.Older || build >= a.Newer:
	case found == a.From:
		a.Older = build
	case found == a.To:
		a.Newer = build
	}
}

func (a Answer) skippedBetween() []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.Skipped)),
		func(build int) bool { return build < a.Older || build > a.Newer })
}

// open counts the builds between the two that have yet to be tried.
func (a Answer) open() int { return a.Newer - a.Older - 1 - len(a.skippedBetween()) }

// Exact reports that no skipped build could be the first.
func (a Answer) Exact() bool { return a.Newer == a.Older+1 }
