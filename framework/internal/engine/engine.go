package engine

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/ocp-repro/ocp-repro/framework/internal/builds"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab"
	"github.com/ocp-repro/ocp-repro/framework/internal/report"
)

// ErrInterrupted says that a run was stopped from outside. Its results so far are stored.
var ErrInterrupted = errors.New("interrupted")

// Engine runs the plans of one command. It holds their folders, their builds and their pool of hubs until it is closed.
type Engine struct {
	progress io.Writer
	copies   builds.Copies
	pool     lab.Pool
	// claims releases each folder that has been taken.
	claims map[string]func()
	// journal is nil unless the command can be resumed.
	journal *journal
	// cutShort is set once a plan has not run to its end.
	cutShort bool
}

// New returns an engine that reports on progress.
func New(progress io.Writer) *Engine {
	return &Engine{progress: progress, claims: map[string]func(){}, pool: lab.Pool{Progress: progress}}
}

// Close ends the command. One that was cut short keeps its journal.
func (e *Engine) Close() {
	e.pool.Close()
	for _, release := range e.claims {
		release()
	}
	if e.copies.Close(); e.journal != nil && e.journal.opened && !e.cutShort {
		e.journal.remove()
	}
}

// Run runs a plan, and gives a report for each of its builds. There are none if the plan was refused.
func (e *Engine) Run(ctx context.Context, plan Plan) ([]Report, error) {
	run, err := e.Prepare(ctx, plan)
	if err != nil {
		return nil, err
	}
	return run.All(ctx)
}

// claim takes a folder, unless an earlier plan of this command has.
func (e *Engine) claim(dir string) error {
	if e.claims[dir] != nil {
		return nil
	}
	release, err := report.Claim(dir)
	if err != nil {
		return fmt.Errorf("artifacts: %w", err)
	}
	e.claims[dir] = release
	return nil
}
