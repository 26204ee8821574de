package engine

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Then is All with the jobs' words in output, and calls more while Try can still be.
func (r *Run) Then(ctx context.Context, output io.Writer, more func([]Report) error) error {
	if err := r.Begin(); err != nil {
		return err
	}
	r.Start(ctx, output)
	defer r.Wait()
	r.LaunchAll()
	for _, launch := range r.launches {
		<-launch()
	}
	reports := r.Finish()
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	return more(reports)
}

// Try is one more run of a plan's first case, with a fault.
type Try struct {
	Fault verdict.Fault
	// Folder, below the run's, gets its results.
	Folder    string
	Placement verdict.Placement
	Quick     bool
	// Patience, unless it is zero, is the most that a step may wait.
	Patience time.Duration
}

// Try returns once it has ended.
func (r *Run) Try(try Try) (verdict.Result, error) {
	batch := r.parts[0].batch
	job, name := batch.Jobs[0], batch.Jobs[0].Cases[0]
	job.Name = fmt.Sprintf("repro-%.4x", sha256.Sum256([]byte(job.Name+try.Folder)))
	job.Explored, job.Placed = &try.Fault, map[string]verdict.Placement{name: try.Placement}
	batch.Config.Artifacts, batch.Config.Quick = filepath.Join(batch.Config.Artifacts, try.Folder), try.Quick
	if limit := &batch.Config.Timeouts.Rollout; try.Patience > 0 {
		*limit = min(*limit, try.Patience)
	}
	if batch.Jobs = []schedule.Job{job}; r.jobs.Context.Err() != nil {
		return verdict.Result{}, ErrInterrupted
	} else if err := batch.Enlist(); err != nil {
		return verdict.Result{}, err
	}
	done := make(chan struct{})
	r.jobs.Launch(batch, job, func(time.Duration) { close(done) })
	<-done
	run, err := batch.Finish()
	if err == nil && run.LeftBehind != nil {
		err = fmt.Errorf("left behind: %v", run.LeftBehind)
	}
	result, _ := batch.Finished(job, name)
	return result, err
}
