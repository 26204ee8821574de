package engine

import (
	"slices"

	"github.com/ocp-repro/ocp-repro/framework/internal/catalogue"
	"github.com/ocp-repro/ocp-repro/framework/internal/schedule"
)

// LaunchAll returns once every job has started, build by build. A component's bugs mostly need the same servers, so it
// runs those one after another, and other components' beside them.
func (r *Run) LaunchAll() {
	var running []string
	ended := make(chan string, len(r.launches))
	for _, p := range r.parts {
		<-p.compiled
		for pending := slices.Clone(p.batch.Jobs); len(pending) > 0; {
			var freed string
			if len(running) >= r.plan.Config.Procs {
				freed = <-ended
				i := slices.Index(running, freed)
				running = slices.Delete(running, i, i+1)
			}
			i := next(pending, running, freed)
			job := pending[i]
			pending, running = slices.Delete(pending, i, i+1), append(running, shares(job))
			done := r.Launch(job)
			go func() { <-done; ended <- shares(job) }()
			// What follows this job, and what follows its component's last.
			if len(pending) > 0 && p.failure == nil {
				r.jobs.Expect(p.batch, pending[next(pending, running, shares(job))])
				r.jobs.Expect(p.batch, pending[next(pending, running, "")])
			}
		}
	}
}

// shares names the component whose servers a job borrows, or is empty.
func shares(job schedule.Job) string {
	if job.Borrows() {
		return catalogue.Find(job.Bug).Component
	}
	return ""
}

// next prefers a job for the servers that are free again, and then one for servers that no running job has.
func next(pending []schedule.Job, running []string, freed string) int {
	i := slices.IndexFunc(pending, func(job schedule.Job) bool { return shares(job) == freed })
	if i >= 0 && freed != "" {
		return i
	}
	return max(0, slices.IndexFunc(pending,
		func(job schedule.Job) bool { return shares(job) == "" || !slices.Contains(running, shares(job)) }))
}
