package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/ocp-repro/ocp-repro/framework/config"
	"github.com/ocp-repro/ocp-repro/framework/internal/bug"
	"github.com/ocp-repro/ocp-repro/framework/internal/builds"
	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/lab"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
	"github.com/ocp-repro/ocp-repro/framework/verdict"
)

// Prepare checks a plan, and fetches all that its builds need: once contained, a job has no network. It compiles
// nothing.
func (e *Engine) Prepare(ctx context.Context, plan Plan) (_ *Run, err error) {
	if plan.Config, err = schedule.Identified(plan.Config); err != nil {
		return nil, err
	}
	if (plan.Config.Keep || plan.Config.Debugs()) && len(plan.Builds) > 1 {
		return nil, errors.New("keep and a debugger hold one lab open: choose one build")
	}
	run := &Run{engine: e, plan: plan, built: map[string]error{}}
	for _, build := range plan.Builds {
		batch, err := e.batch(ctx, plan, build)
		if ctx.Err() != nil {
			e.Suspend()
			return nil, ErrInterrupted
		} else if err != nil && build.Folder != "" {
			return nil, fmt.Errorf("%s: %w", build.Folder, err)
		} else if err != nil {
			return nil, err
		}
		run.parts = append(run.parts, &part{Build: build, batch: batch, compiled: make(chan struct{})})
	}
	return run, nil
}

func (e *Engine) batch(ctx context.Context, plan Plan, build Build) (batch schedule.Batch, err error) {
	cfg, label := build.over(plan.Config), schedule.Label{}
	if err := schedule.CheckRunID(cfg.RunID); err != nil {
		return batch, err
	}
	request := builds.Request{PullSecret: cfg.PullSecret, Copies: &e.copies}
	if request.Bugs, err = catalogue.Focused(cfg.Run, build.Cases); err != nil {
		return batch, err
	}
	if r := build.Revision; r != nil {
		r.configure(&cfg, request.Bugs)
		request.Compiled, label = builds.Builds{r.Component.Name: r.build()}, r.label()
	}
	request.Run, label.Caption = cfg.Run, cmp.Or(build.Folder, label.Caption)
	if cfg.Run, cfg.Builds, err = builds.Resolve(ctx, request, e.progress); err != nil {
		return batch, err
	}
	if batch, err = schedule.NewBatch(cfg, label, request.Bugs, build.Earlier); err != nil {
		return batch, err
	}
	batch.UnderGinkgo = plan.UnderGinkgo
	if err := build.place(batch.Jobs); err != nil || cfg.DryRun {
		return batch, err
	}
	if r := build.Revision; r != nil && r.Failure == nil {
		if err := r.Checkout.CheckFiles(ctx, r.Recipe, r.Commit); err != nil {
			return batch, err
		}
	}
	for _, job := range batch.Runnable() {
		if err == nil && cfg.Isolated() {
			err = lab.Fetch(ctx, cfg.KubeBinaries, job.Release.Version, e.progress)
		}
	}
	return batch, err
}

// over is the configuration that names the build.
func (b Build) over(cfg config.Config) config.Config {
	if b.Components != nil {
		cfg.Component = labels.Merge(cfg.Component, b.Components)
	}
	if cfg.Repeat = cmp.Or(b.Repeat, cfg.Repeat); b.TrueTime {
		cfg = cfg.InTrueTime()
	}
	if b.Release != "" {
		cfg.Release, cfg.ReleaseImage = []string{b.Release}, ""
	}
	cfg.ReleaseImage, cfg.Expect = cmp.Or(b.ReleaseImage, cfg.ReleaseImage), cmp.Or(string(b.Expect), cfg.Expect)
	if b.Folder == "" {
		return cfg
	}
	// A branch's name may not fit in a label, as a run's id must.
	if above := filepath.Dir(b.Folder); above != "." {
		cfg.RunID += fmt.Sprintf("-%.3x", sha256.Sum256([]byte(above)))
	}
	cfg.RunID, cfg.Artifacts = cfg.RunID+"-"+filepath.Base(b.Folder), filepath.Join(cfg.Artifacts, b.Folder)
	return cfg
}

// place says beforehand what each case should show, if the build's commit is known or it was chosen to have the bug.
func (b Build) place(jobs []schedule.Job) error {
	for i, job := range jobs {
		jobs[i].Placed = map[string]verdict.Placement{}
		for _, name := range job.Cases {
			switch {
			case b.Expect == verdict.ExpectBug && name != bug.Workaround:
				jobs[i].Placed[name] = verdict.Placement{Expectation: verdict.Affected, Why: "it is to lack the fix"}
			case b.Revision != nil:
				placement, err := b.Revision.Place(catalogue.Find(job.Bug).Record, name)
				// A build that is to be fixed, whatever the record says, needs no history.
				if err != nil && b.Expect != verdict.ExpectFixed {
					return err
				}
				placement.Expectation = cmp.Or(placement.Expectation, verdict.UnknownVersion)
				jobs[i].Placed[name] = placement
			}
			if assumed, is := b.Assumed[verdict.SpecName(job.Bug, name)]; is &&
				assumed.Expectation != jobs[i].Placed[name].Expectation {
				jobs[i].Placed[name] = assumed
			}
		}
	}
	return nil
}
