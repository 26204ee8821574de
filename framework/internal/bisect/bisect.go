// Package bisect finds the first of some ordered builds whose verdict differs from that of the oldest.
package bisect

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/internal/report"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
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
	Repeat   int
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

// Find searches. Given the same verdicts it takes the same steps, so one that broke off can be replayed.
func (s Search) Find(ctx context.Context) (a Answer, err error) {
	a = Answer{Newer: len(s.Names) - 1, Skipped: map[int]error{}}
	if a.From, err = s.Run(ctx, a.Older, 1); err != nil {
		return a, fmt.Errorf("the older end, %s: %w", s.Names[a.Older], err)
	}
	if a.To, err = s.Run(ctx, a.Newer, 1); err != nil {
		return a, fmt.Errorf("the newer end, %s: %w", s.Names[a.Newer], err)
	}
	if a.From == a.To {
		return a, fmt.Errorf("%w: both are %s, so choose one from further away", ErrEndsAgree, a.From)
	}
	for a.open() > 0 {
		build := s.Pick(a.Older, a.Newer, a.skippedBetween())
		fmt.Fprintf(s.Progress, "\nBuilds left between the two: %d\n", a.open())
		found, err := s.Run(ctx, build, 1)
		if _, skip := errors.AsType[NoVerdict](err); skip && ctx.Err() == nil {
			fmt.Fprintf(s.Progress, "Skipping %s: %s\n", s.Names[build], report.Printable(err.Error()))
			a.Skipped[build] = err
		} else if err != nil {
			return a, err
		} else if found == a.From {
			a.Older = build
		} else {
			a.Newer = build
		}
	}
	return a, s.confirm(ctx, a)
}

// confirm keeps one odd run from giving a wrong answer.
func (s Search) confirm(ctx context.Context, a Answer) error {
	for i, build := range []int{a.Older, a.Newer} {
		was := []verdict.Verdict{a.From, a.To}[i]
		found, err := s.Run(ctx, build, s.Repeat)
		if err == nil && found != was {
			err = fmt.Errorf("%w: it was %s, and is now %s", ErrUnstable, was, found)
		}
		if err != nil {
			return fmt.Errorf("repeating %s: %w", s.Names[build], err)
		}
	}
	return nil
}

// ErrUnstable is for a build whose runs disagree. Any step of the search may then have been wrong.
var ErrUnstable = errors.New("its verdict is not stable")

func (a Answer) skippedBetween() []int {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(a.Skipped)),
		func(build int) bool { return build < a.Older || build > a.Newer })
}

// open counts the builds between the two that have yet to be tried.
func (a Answer) open() int { return a.Newer - a.Older - 1 - len(a.skippedBetween()) }

// Exact reports that no skipped build could be the first.
func (a Answer) Exact() bool { return a.Newer == a.Older+1 }
